import { randomUUID } from 'node:crypto';
import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import type { ClusterItem } from '@/lib/model/api/clusters';
import { HEARTBEAT_MS } from '@/lib/model/api/stream';
import type { GraphQuery } from '@/lib/model/diagnosis/neighbourhood';
import { type Caller, UNRESTRICTED, type Viewer } from '@/lib/model/access/viewer';
import { byIdentity } from '@/lib/model/by-identity';
import { statusFor } from '@/lib/server/cluster-item';
import type { OpenCluster } from '@/lib/server/open-cluster';
import { revisionOf, revisionOfFinding } from '@/lib/server/revision';
import { surveyOf } from '@/lib/views/map/forest';
import { standingOf } from '@/lib/views/standing';
import { throttled } from './throttle';

const STATUS_INTERVAL = 250;
const OBJECTS_INTERVAL = 1000;

/** The newest state, which is all that a subscription needs however much it has missed. */
export interface Latest {
  status: ClusterItem;
  findings: string;
  focus: string;
  objects: string;
}

const revisionOfFindings = byIdentity((all: readonly Diagnosed[]) => revisionOf(all.map(revisionOfFinding)));
const revisionOfFocus = byIdentity((focus: object) => revisionOf(focus));

/** Follows one cluster for one user and one selection, however many streams share those. */
export class Feed {
  readonly listeners = new Set<() => void>();
  /** Absent until the viewer's rights are known. */
  latest?: Latest;
  private viewer?: Viewer;
  private status?: { item: ClusterItem; revision: string; at: number };
  private objects = randomUUID();
  private readonly focus?: { read(): object; dispose(): void };
  private readonly cleanups: (() => void)[];
  private isClosed = false;

  constructor(
    readonly cluster: OpenCluster,
    private readonly caller: Caller,
    private readonly query: Partial<GraphQuery>,
  ) {
    const { engine } = cluster;
    const { uid } = query;
    const { diagnosis } = engine;
    if (uid !== undefined) {
      this.focus = diagnosis.observe(() => {
        const record = diagnosis.graph.object(uid);
        return [
          diagnosis.detail(uid),
          record && standingOf(surveyOf(diagnosis, UNRESTRICTED), record),
          cluster.views.wholeGraph({ ...query, uid }),
        ];
      });
    }
    const status = throttled(STATUS_INTERVAL, () => this.refreshStatus().catch(this.report));
    const objects = throttled(OBJECTS_INTERVAL, () => {
      this.objects = randomUUID();
      this.publish();
    });
    // Also what ends a revoked right in a quiet cluster.
    const heartbeat = setInterval(status.run, HEARTBEAT_MS / 3);
    this.cleanups = [
      engine.subscribe(() => {
        this.publish();
        status.run();
        objects.run();
      }),
      cluster.findings.subscribe(status.run),
      status.cancel,
      objects.cancel,
      () => clearInterval(heartbeat),
    ];
    status.run();
  }

  close(): void {
    this.isClosed = true;
    for (const cleanup of this.cleanups) cleanup();
    this.focus?.dispose();
  }

  private readonly report = (error: unknown): void => {
    this.cluster.log.error({ err: error }, 'A stream could not be updated');
  };

  private async refreshStatus(): Promise<void> {
    const { item, viewer } = await statusFor(this.cluster, this.caller);
    // The first publication draws the whole neighbourhood.
    if (!this.viewer) await this.cluster.turns.take();
    this.viewer = viewer;
    const revision = revisionOf({ ...item, now: undefined });
    const at = performance.now();
    const isDue = !this.status || at - this.status.at > HEARTBEAT_MS / 2;
    if (isDue || revision !== this.status?.revision) this.status = { item, revision, at };
    this.publish();
  }

  /** It runs inside the engine's notification, where a throw would starve the other subscribers. */
  private publish(): void {
    const { viewer } = this;
    if (this.isClosed || !viewer || !this.status) return;
    const rights = viewer.revision();
    try {
      this.latest = {
        status: this.status.item,
        findings: revisionOfFindings(this.cluster.findings.all(viewer)),
        focus: revisionOf([this.query, rights, this.focusRevision(viewer)]),
        objects: revisionOf([this.objects, rights]),
      };
    } catch (error) {
      this.report(error);
    }
    for (const listener of this.listeners) listener();
  }

  /** An object that is not there yet differs from one that is known to be gone. */
  private focusRevision(viewer: Viewer): string | boolean {
    const { engine } = this.cluster;
    const record = engine.graph.object(this.query.uid ?? '');
    return this.focus && record && viewer.sees(record)
      ? revisionOfFocus(this.focus.read())
      : engine.isReady();
  }
}
