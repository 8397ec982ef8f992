import type { Steps } from '@/lib/async/steps';
import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { fetcher } from '@/lib/graph/fetched';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type {
  finalizersEndpoint,
  holdersEndpoint,
  NamespaceHealth,
  ObjectList,
  objectsEndpoint,
  Overview,
  searchEndpoint,
} from '@/lib/model/api/views';
import type { GraphQuery, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import type { MapQuery, OwnerMap } from '@/lib/model/diagnosis/owner-map';
import { Problem } from '@/lib/model/errors/problem';
import { UNRESTRICTED, type Viewer } from '@/lib/model/access/viewer';
import { objectsOfKind, overview } from './browse';
import { finalizerUses, holdersOf } from './finalizers';
import { surveyOf } from './map/forest';
import { namespaceHealth } from './map/namespace-health';
import { ownerMap } from './map/owner-map';
import { neighbourhood } from './neighbourhood';
import { search } from './search';

/** The views of one cluster, for routes, which are bundled apart from the engine and cannot import them. */
export class Views {
  constructor(private readonly diagnosis: Diagnosis) {}

  graph(query: GraphQuery, viewer: Viewer): Neighbourhood {
    const drawn = viewer.restricted
      ? neighbourhood(this.diagnosis, query, viewer, fetcher(this.diagnosis.context))
      : this.wholeGraph(query);
    if (!drawn) throw new Problem(404, 'No object has this UID.');
    return drawn;
  }

  /** For whoever sees everything. It is remembered, so that a page's stream and its fetch share the work. */
  wholeGraph({ uid, view, expand }: GraphQuery): Neighbourhood | undefined {
    return this.diagnosis.context.memos.get(neighbourhood, JSON.stringify([uid, view, expand]), () =>
      neighbourhood(this.diagnosis, { uid, view, expand }, UNRESTRICTED, fetcher(this.diagnosis.context)),
    );
  }

  map(query: MapQuery, viewer: Viewer): OwnerMap {
    return ownerMap(surveyOf(this.diagnosis, viewer), query).map;
  }

  health(namespaces: readonly string[], viewer: Viewer): NamespaceHealth[] {
    return namespaceHealth(surveyOf(this.diagnosis, viewer), namespaces);
  }

  /** Does in steps the indexing that `search` would otherwise do in one stretch, above all the first time. */
  *prepareSearch(): Steps {
    for (const shelf of this.diagnosis.graph.shelves()) if (!shelf.isWritten) yield shelf.page;
  }

  search(query: QueryOf<typeof searchEndpoint>, viewer: Viewer): ResponseOf<typeof searchEndpoint> {
    return search(this.diagnosis.context, query, viewer);
  }

  overview(namespace: string | undefined, viewer: Viewer): Overview {
    return overview(this.diagnosis.graph, namespace, viewer);
  }

  objects(query: QueryOf<typeof objectsEndpoint>, viewer: Viewer): ObjectList {
    return objectsOfKind(this.diagnosis.graph, query, viewer);
  }

  finalizers(namespace: string | undefined, viewer: Viewer): ResponseOf<typeof finalizersEndpoint> {
    return { items: finalizerUses(this.diagnosis, namespace, viewer) };
  }

  holders(query: QueryOf<typeof holdersEndpoint>, viewer: Viewer): ResponseOf<typeof holdersEndpoint> {
    return { groups: holdersOf(this.diagnosis, query, viewer) };
  }
}
