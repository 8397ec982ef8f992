import { readSignals } from '@/lib/kube/watch/signals';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { Problem } from '@/lib/model/errors/problem';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, refOf } from '@/lib/model/objects/ref';
import { eventsBeside, type Signals } from '@/lib/model/diagnosis/signals';
import type { Viewer } from '@/lib/model/access/viewer';
import type { Cluster } from '@/lib/cluster/cluster';
import type { KubeClient } from '@/lib/kube/connect/client';
import { surveyOf } from '@/lib/views/map/forest';
import { standingOf } from '@/lib/views/standing';
import type { FindingLists } from './finding-lists';
import { checkReached } from './reached';

/** The objects of one cluster, as far as a viewer may see them. */
export class Reads {
  constructor(
    private readonly engine: Cluster,
    private readonly findings: FindingLists,
    /** A dump has none. */
    private readonly client?: KubeClient,
  ) {}

  /** An object that may not be seen answers exactly as one that is not there. */
  object(uid: string, viewer: Viewer): ObjectRecord {
    const { engine } = this;
    const record = engine.graph.object(uid);
    if (record && viewer.sees(record)) return record;
    checkReached(engine);
    if (!engine.isReady()) throw new Problem(503, 'The cluster is still being read.');
    const deleted = engine.graph.deleted(uid);
    if (deleted && viewer.sees(deleted))
      throw new Problem(404, 'No object has this UID. It has been deleted.', { deleted: true });
    const doubt = viewer.restricted ? ', or your rights do not let you see it' : '';
    throw new Problem(404, `No object has this UID. It may have been deleted${doubt}.`);
  }

  detail(uid: string, viewer: Viewer): Detail {
    const { diagnosis, graph } = this.engine;
    const record = this.object(uid, viewer);
    const diagnosed = diagnosis.detail(uid);
    if (!diagnosed) throw new Problem(404, 'The object has just been deleted.', { deleted: true });
    const detail = { ...diagnosed, ...standingOf(surveyOf(diagnosis, viewer), record) };
    if (!viewer.restricted) return detail;
    const dependents = graph.dependents(uid).filter(viewer.sees).sort(compareRefs);
    const seenCauses = (id: string): readonly Cause[] =>
      this.findings.diagnosed(viewer).find(({ finding }) => finding.id === id)?.causes ?? [];
    return {
      ...detail,
      dependents: dependents.slice(0, detail.dependents.length).map(refOf),
      dependentCount: dependents.length,
      findings: detail.findings.map((finding) => ({
        ...finding,
        causes: finding.causes.map((cause) => ({
          ...cause,
          alike: seenCauses(finding.id).filter(({ key }) => key === cause.key).length,
        })),
      })),
      likelyOwners: detail.likelyOwners.filter(({ owner }) => viewer.sees(owner)),
    };
  }

  /** Read with the server's own rights, after the viewer's were checked: a read-only server cannot impersonate. */
  async signals(uid: string, viewer: Viewer): Promise<Signals> {
    const { client, engine } = this;
    const record = this.object(uid, viewer);
    const kind = engine.graph.kind(record.groupKind);
    const none = { object: refOf(record), conditions: [], events: [], eventCount: 0 };
    if (!client || !kind) {
      const message = 'They are not kept from a dump.';
      return {
        ...none,
        gaps: [
          { of: 'conditions', message },
          { of: 'events', message },
        ],
      };
    }
    const event = eventsBeside(record);
    const [signals] = await Promise.all([readSignals(client, kind, record), viewer.review([event])]);
    if (viewer.sees(event)) return signals;
    const gaps = signals.gaps.filter(({ of }) => of !== 'events');
    return {
      ...none,
      conditions: signals.conditions,
      gaps: [...gaps, { of: 'events', message: 'Your rights do not let you list Events here.' }],
    };
  }
}
