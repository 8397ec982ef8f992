import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type {
  finalizersEndpoint,
  holdersEndpoint,
  ObjectList,
  objectsEndpoint,
  Overview,
  searchEndpoint,
} from '@/lib/model/api/views';
import type { GraphQuery, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { Problem } from '@/lib/model/errors/problem';
import { UNRESTRICTED, type Viewer } from '@/lib/model/access/viewer';
import { objectsOfKind, overview } from './browse';
import { finalizerUses, holdersOf } from './finalizers';
import { neighbourhood } from './neighbourhood';
import { search } from './search';

/** The views of one cluster, for routes, which are bundled apart from the engine and cannot import them. */
export class Views {
  constructor(private readonly diagnosis: Diagnosis) {}

  graph(query: GraphQuery, viewer: Viewer): Neighbourhood {
    const drawn = viewer.restricted ? neighbourhood(this.diagnosis, query, viewer) : this.wholeGraph(query);
    if (!drawn) throw new Problem(404, 'No object has this UID.');
    return drawn;
  }

  /** For whoever sees everything. It is remembered, so that a page's stream and its fetch share the work. */
  wholeGraph({ uid, view, expand }: GraphQuery): Neighbourhood | undefined {
    return this.diagnosis.context.memos.get(neighbourhood, JSON.stringify([uid, view, expand]), () =>
      neighbourhood(this.diagnosis, { uid, view, expand }, UNRESTRICTED),
    );
  }

  search(query: QueryOf<typeof searchEndpoint>, viewer: Viewer): ResponseOf<typeof searchEndpoint> {
    return search(this.diagnosis.graph, query, viewer);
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
