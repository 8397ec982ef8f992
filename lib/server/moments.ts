import { inSlices } from '@/lib/async/steps';
import type { Cluster } from '@/lib/cluster/cluster';
import type { PastDiagnosis } from '@/lib/history/past';
import { detailFor } from '@/lib/incidents/scene';
import type { Viewer } from '@/lib/model/access/viewer';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type { searchEndpoint } from '@/lib/model/api/views';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { GraphQuery, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import type { MapQuery, OwnerMap } from '@/lib/model/diagnosis/owner-map';
import { Problem } from '@/lib/model/errors/problem';
import { placeOf } from '@/lib/model/objects/kinds';
import { Views } from '@/lib/views/views';
import type { ClusterHistory } from './cluster-history';
import type { Reads } from './reads';

interface Present {
  engine: Cluster;
  reads: Reads;
  views: Views;
  /** Throws a `Problem` where there is none. */
  readonly history: ClusterHistory;
  readonly hasHistory: boolean;
}

export function pastDetail(diagnosis: PastDiagnosis, uid: string, viewer: Viewer): Detail {
  const detail = diagnosis.detail(uid);
  if (detail && viewer.sees(detail.object)) return detailFor(viewer, detail);
  const { at, doubts } = diagnosis.past;
  const unless = viewer.restricted ? ' that you may see' : '';
  throw new Problem(404, [`At ${at} the history has no object with this UID${unless}.`, ...doubts].join(' '));
}

/** The answers that take `at`: from the present, or from the graph as it was. */
export class Moments {
  constructor(private readonly present: Present) {}

  async detail(uid: string, at: string | undefined, viewer: Viewer): Promise<Detail> {
    const { engine, reads } = this.present;
    if (at === undefined) return engine.informed(() => reads.detail(uid, viewer));
    return pastDetail(await this.present.history.at(at, { uid }, viewer), uid, viewer);
  }

  async graph(query: GraphQuery, viewer: Viewer): Promise<Neighbourhood> {
    const { uid, at } = query;
    if (at === undefined) {
      // It tells an object that is gone from one that has not been read yet.
      this.present.reads.object(uid, viewer);
      return this.present.views.graph(query, viewer);
    }
    const diagnosis = await this.present.history.at(at, { uid }, viewer);
    pastDetail(diagnosis, uid, viewer);
    return new Views(diagnosis).graph(query, viewer);
  }

  async map(query: MapQuery, viewer: Viewer): Promise<OwnerMap> {
    const { engine, views } = this.present;
    if (query.at === undefined) return engine.informed(() => views.map(query, viewer));
    const diagnosis = await this.present.history.at(query.at, { namespace: query.namespace }, viewer);
    return new Views(diagnosis).map(query, viewer);
  }

  /** The past around an object and on a map as well, which may reach beyond the object's namespace. */
  async scene(at: string, uid: string, map: MapQuery | undefined, viewer: Viewer): Promise<PastDiagnosis> {
    const { history } = this.present;
    const near = await history.at(at, { uid }, viewer);
    const record = near.graph.object(uid);
    if (!map || !record || placeOf(record) === map.namespace) return near;
    return history.at(at, { namespace: undefined }, viewer);
  }

  async search(
    query: QueryOf<typeof searchEndpoint>,
    viewer: Viewer,
  ): Promise<ResponseOf<typeof searchEndpoint>> {
    const { q, namespace, at } = query;
    const { present } = this;
    await inSlices(present.views.prepareSearch());
    if (at === undefined) {
      const deleted = present.hasHistory ? await present.history.search(q, namespace, viewer) : undefined;
      return { ...present.views.search(query, viewer), deleted };
    }
    const diagnosis = await present.history.at(at, { namespace }, viewer);
    return { ...new Views(diagnosis).search(query, viewer), past: diagnosis.past };
  }
}
