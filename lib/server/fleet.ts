import { repeat } from '@/lib/async/repeat';
import { within } from '@/lib/async/waiting';
import type { Caller, Viewer } from '@/lib/model/access/viewer';
import { type FleetItem, fleetItemSchema } from '@/lib/model/api/fleet';
import { isProblem, messageOf } from '@/lib/model/errors/problem';
import { compareText } from '@/lib/model/objects/ref';
import type { FleetStore } from '@/lib/storage/fleet-store';
import { othersAmong, REPORT_MS } from '@/lib/team/fleet-reports';
import { statusFor } from './cluster-item';
import type { Clusters } from './clusters';
import type { OpenCluster } from './open-cluster';
import { revisionOf } from './revision';
import { blindViewer, fullViewer } from './viewers';

/** A cluster that is slow to say what a user's rights are goes on doing so, and the next request finds them known. */
const PATIENCE_MS = 1000;
const LOOK_MS = 2000;

async function rowOf(cluster: OpenCluster, viewer: Viewer): Promise<FleetItem> {
  const { item } = await statusFor(cluster, viewer, Promise.resolve(viewer));
  const worst = cluster.findings.diagnosed(viewer)[0]?.finding;
  const row = fleetItemSchema.parse({
    ...item,
    counts: item.findingCounts,
    ...cluster.findings.tally(viewer),
    gapCount: new Set(item.coverage.gaps.map(({ groupKind }) => groupKind)).size,
    worst: worst && { ...worst, objects: worst.objects.slice(0, 1) },
    seenAt: new Date().toISOString(),
  });
  return viewer.redact(fleetItemSchema, row);
}

/** Where rights are not known in time, the row says why and counts nothing. */
async function rowFor(cluster: OpenCluster, caller: Caller): Promise<FleetItem> {
  const { connection } = cluster.engine;
  const blind = async (why: FleetItem['connection']): Promise<FleetItem> => ({
    ...(await rowOf(cluster, blindViewer(caller))),
    ready: false,
    connection: why,
  });
  if (caller.identity && connection.state !== 'connected') return blind(connection);
  try {
    const row = await within(
      PATIENCE_MS,
      cluster.viewerFor(caller).then((viewer) => rowOf(cluster, viewer)),
    );
    return row ?? (await blind({ state: 'connecting', message: 'It is slow to say what your rights are.' }));
  } catch (error) {
    if (!isProblem(error)) throw error;
    return blind({ state: error.status === 403 ? 'unauthorized' : 'unreachable', message: messageOf(error) });
  }
}

/** Every cluster in one list: this server's own, and those that other servers report to a shared database. */
export class Fleet {
  private shared?: { store: FleetStore; url: string };
  private readonly reported = new Map<string, { revision: string; at: number }>();
  private readonly stopping = new AbortController();

  constructor(private readonly clusters: Clusters) {}

  /** `url` is this server's address. */
  join(store: FleetStore, url: string, onError: (error: unknown) => void): void {
    this.shared = { store, url };
    void repeat(
      LOOK_MS,
      this.stopping.signal,
      () => this.report(store, url),
      (error) => {
        // Storage tells of its own trouble.
        if (!isProblem(error)) onError(error);
      },
    );
  }

  stop(): void {
    this.stopping.abort();
  }

  async list(caller: Caller): Promise<{ items: FleetItem[]; gap?: string }> {
    const own = this.watched().filter((cluster) => cluster.admits(caller));
    const [others, ...rows] = await Promise.all([
      this.others(caller),
      ...own.map((cluster) => rowFor(cluster, caller)),
    ]);
    return { ...others, items: [...rows, ...others.items].sort((a, b) => compareText(a.name, b.name)) };
  }

  private watched(): OpenCluster[] {
    return this.clusters.all().filter(({ isWatched }) => isWatched);
  }

  /** No cluster here can say what a user may see of those, so they are for admins. */
  private async others({ admin }: Caller): Promise<{ items: FleetItem[]; gap?: string }> {
    if (!this.shared || !admin) return { items: [] };
    const { store, url } = this.shared;
    const own = this.watched().map(({ name, recorder }) => ({ name, url, uid: recorder?.identity?.uid }));
    const missing = (why: string): { items: []; gap: string } => ({
      items: [],
      gap: `The clusters of other servers are missing. ${why}`,
    });
    try {
      const reports = await within(PATIENCE_MS, store.all());
      return reports
        ? { items: othersAmong(reports, own, Date.now()) }
        : missing('The database is slow to answer.');
    } catch (error) {
      return missing(messageOf(error));
    }
  }

  private async report(store: FleetStore, url: string): Promise<void> {
    if (this.reported.size === 0) await store.prune(Date.now());
    for (const cluster of this.watched().filter(({ mode }) => mode === 'live')) {
      const item = { ...(await rowOf(cluster, fullViewer({ admin: true }))), url };
      const uid = cluster.recorder?.identity?.uid;
      const revision = revisionOf([uid, { ...item, seenAt: undefined }]);
      const last = this.reported.get(cluster.name);
      if (last?.revision === revision && Date.now() - last.at < REPORT_MS) continue;
      await store.put({ uid, item });
      this.reported.set(cluster.name, { revision, at: Date.now() });
    }
  }
}
