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
import type { GraphQuery, Neighbourhood } from '@/lib/model/neighbourhood';
import { Problem } from '@/lib/model/problem';
import type { Sight } from '@/lib/model/viewer';
import { objectsOfKind, overview } from './browse';
import { finalizerUses, holdersOf } from './finalizers';
import { neighbourhood } from './neighbourhood';
import { search } from './search';

/** The views of one cluster, for routes, which are bundled apart from the engine and cannot import them. */
export class Views {
  constructor(private readonly diagnosis: Diagnosis) {}

  graph(query: GraphQuery, sight: Sight): Neighbourhood {
    const drawn = neighbourhood(this.diagnosis, query, sight);
    if (!drawn) throw new Problem(404, 'No object has this UID.');
    return drawn;
  }

  search(query: QueryOf<typeof searchEndpoint>, sight: Sight): ResponseOf<typeof searchEndpoint> {
    return search(this.diagnosis.graph, query, sight);
  }

  overview(namespace: string | undefined, sight: Sight): Overview {
    return overview(this.diagnosis.graph, namespace, sight);
  }

  objects(query: QueryOf<typeof objectsEndpoint>, sight: Sight): ObjectList {
    return objectsOfKind(this.diagnosis.graph, query, sight);
  }

  finalizers(namespace: string | undefined, sight: Sight): ResponseOf<typeof finalizersEndpoint> {
    return { items: finalizerUses(this.diagnosis, namespace, sight) };
  }

  holders(query: QueryOf<typeof holdersEndpoint>, sight: Sight): ResponseOf<typeof holdersEndpoint> {
    return { groups: holdersOf(this.diagnosis, query, sight) };
  }
}
