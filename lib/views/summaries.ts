import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { Viewer } from '@/lib/model/access/viewer';
import type { QueryOf } from '@/lib/model/api/endpoint';
import type {
  ControllerDetail,
  controllerEndpoint,
  ControllerItem,
  KindGraph,
  References,
  referencesEndpoint,
} from '@/lib/model/api/summaries';
import { Problem } from '@/lib/model/errors/problem';
import { controllerDetail, controllerItems } from './controllers';
import { kindGraph, referencesBetween } from './kinds';

/** As `Views`, for what sums up a whole cluster by controller and by kind. */
export class Summaries {
  constructor(private readonly diagnosis: Diagnosis) {}

  controllers(namespace: string | undefined, viewer: Viewer): { items: ControllerItem[] } {
    return { items: controllerItems(this.diagnosis, namespace, viewer) };
  }

  controller(
    { controller, namespace }: QueryOf<typeof controllerEndpoint>,
    viewer: Viewer,
  ): ControllerDetail {
    const detail = controllerDetail(this.diagnosis, controller, namespace, viewer);
    if (!detail) throw new Problem(404, 'No such controller is in sight.');
    return detail;
  }

  kinds(namespace: string | undefined, viewer: Viewer): KindGraph {
    return kindGraph(this.diagnosis, namespace, viewer);
  }

  references(query: QueryOf<typeof referencesEndpoint>, viewer: Viewer): References {
    return referencesBetween(this.diagnosis, query, viewer);
  }
}
