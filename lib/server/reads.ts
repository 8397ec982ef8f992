import { LRUCache } from 'lru-cache';
import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { narrow } from '@/lib/diagnosis/findings/narrow';
import { readSignals } from '@/lib/kube/watch/signals';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type { findingsEndpoint } from '@/lib/model/api/findings';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Cause, Finding } from '@/lib/model/diagnosis/finding';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { Problem } from '@/lib/model/errors/problem';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import { eventsBeside, type Signals } from '@/lib/model/diagnosis/signals';
import type { Viewer } from '@/lib/model/access/viewer';
import type { Cluster } from '@/lib/cluster/cluster';
import type { KubeClient } from '@/lib/kube/connect/client';
import { pageOf } from './paging';
import { byIdentity } from './revision';

type Findings = typeof findingsEndpoint;

/** A Namespace counts as being in itself. */
function placeOf({ kind, name, namespace }: Ref): string | undefined {
  return kind === NAMESPACE ? (namespace ?? name) : namespace;
}

const namespacesOf = byIdentity(({ affected }: Diagnosed) => new Set(affected.map(placeOf)));

/** The first object is the one to open, so those of other namespaces come last. */
function ledBy(namespaces: readonly string[], { finding, affected }: Diagnosed): Finding {
  const { here = [], elsewhere = [] } = Object.groupBy(affected, (object) => {
    const place = placeOf(object);
    return place === undefined || namespaces.includes(place) ? 'here' : 'elsewhere';
  });
  return { ...finding, objects: [...here, ...elsewhere].slice(0, finding.objects.length) };
}

/** Every stream asks after every change, and most changes leave the findings as they were. */
const narrowings = byIdentity<readonly Diagnosed[], LRUCache<string, Diagnosed[]>>(
  () => new LRUCache({ max: 100 }),
);

/** The findings and objects of one cluster, as far as a viewer may see them. */
export class Reads {
  constructor(
    private readonly engine: Cluster,
    /** A dump has none. */
    private readonly client?: KubeClient,
  ) {}

  /** Worst first. */
  diagnosed(viewer: Viewer): readonly Diagnosed[] {
    const all = this.engine.diagnosis.findings();
    if (!viewer.restricted) return all;
    const byRights = narrowings(all);
    const seen = byRights.get(viewer.revision()) ?? all.flatMap((found) => narrow(found, viewer.sees) ?? []);
    byRights.set(viewer.revision(), seen);
    return seen;
  }

  findings(
    { type, severity, namespace, ...paging }: QueryOf<Findings>,
    viewer: Viewer,
  ): ResponseOf<Findings> {
    this.checkReached();
    const matches = this.diagnosed(viewer)
      .filter((found) => namespace?.some((name) => namespacesOf(found).has(name)) ?? true)
      .map((found) => (namespace ? ledBy(namespace, found) : found.finding))
      .filter(
        (finding) => (type?.includes(finding.type) ?? true) && (severity?.includes(finding.severity) ?? true),
      );
    return { ...pageOf(matches, paging), ready: this.engine.isReady() };
  }

  /** An object that may not be seen answers exactly as one that is not there. */
  object(uid: string, viewer: Viewer): ObjectRecord {
    const { engine } = this;
    const record = engine.graph.object(uid);
    if (record && viewer.sees(record)) return record;
    this.checkReached();
    if (!engine.isReady()) throw new Problem(503, 'The cluster is still being read.');
    const deleted = engine.graph.deleted(uid);
    if (deleted && viewer.sees(deleted))
      throw new Problem(404, 'No object has this UID. It has been deleted.', { deleted: true });
    const doubt = viewer.restricted ? ', or your rights do not let you see it' : '';
    throw new Problem(404, `No object has this UID. It may have been deleted${doubt}.`);
  }

  detail(uid: string, viewer: Viewer): Detail {
    const { diagnosis, graph } = this.engine;
    const detail = diagnosis.detail(this.object(uid, viewer).uid);
    if (!detail) throw new Problem(404, 'The object has just been deleted.', { deleted: true });
    if (!viewer.restricted) return detail;
    const dependents = graph.dependents(uid).filter(viewer.sees).sort(compareRefs);
    const seenCauses = (id: string): readonly Cause[] =>
      this.diagnosed(viewer).find(({ finding }) => finding.id === id)?.causes ?? [];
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

  private checkReached(): void {
    const { state, message = '', advice = '' } = this.engine.connection;
    if (state !== 'connecting' && !this.engine.wasReached())
      throw new Problem(503, `${message} ${advice}`.trim());
  }
}
