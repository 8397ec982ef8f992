import type { ClusterItem, clustersEndpoint } from '@/lib/model/api/clusters';
import type { ResponseOf } from '@/lib/model/api/endpoint';
import { Problem } from '@/lib/model/errors/problem';
import type { Connection } from '@/lib/model/source/connection';
import type { Caller, Viewer } from '@/lib/model/access/viewer';
import { within } from '@/lib/async/waiting';
import { statusFor } from './cluster-item';
import { type ClusterServices, type ClusterSpec, OpenCluster } from './open-cluster';

/** One silent cluster must not hold up the list of the others. */
const LIST_PATIENCE = 3000;

/** The clusters and dumps that this server offers, in the order of the switcher. */
export class Clusters {
  /** Why no live cluster is offered. */
  setup?: Connection;
  private readonly byName = new Map<string, OpenCluster>();
  private wasReady = false;

  constructor(
    private readonly services: ClusterServices,
    private readonly onRemove: (cluster: OpenCluster) => void,
  ) {}

  /** It is watched from its `start`, or from the first request for it. It takes the place of one of its name. */
  add(spec: ClusterSpec): OpenCluster {
    this.close(spec.name);
    const cluster = new OpenCluster(spec, this.services);
    this.byName.set(spec.name, cluster);
    return cluster;
  }

  remove(name: string): void {
    this.close(name);
    this.byName.delete(name);
  }

  find(name: string): OpenCluster | undefined {
    return this.byName.get(name);
  }

  all(): OpenCluster[] {
    return [...this.byName.values()];
  }

  /** Starts to watch it, if nobody has yet. */
  open(name: string, caller: Caller): OpenCluster {
    const cluster = this.byName.get(name);
    if (!cluster?.admits(caller)) throw new Problem(404, `This server has no cluster named “${name}”.`);
    cluster.start();
    return cluster;
  }

  async item(name: string, caller: Caller): Promise<ClusterItem> {
    return (await statusFor(this.open(name, caller), caller)).item;
  }

  async list(caller: Caller): Promise<ResponseOf<typeof clustersEndpoint>> {
    const viewerInTime = async (cluster: OpenCluster): Promise<Viewer> => {
      const viewer = await within(LIST_PATIENCE, cluster.viewerFor(caller));
      if (viewer) return viewer;
      throw new Error('The cluster is slow to say what your rights are.');
    };
    const statuses = this.all()
      .filter((cluster) => cluster.admits(caller))
      .map((cluster) => statusFor(cluster, caller, viewerInTime(cluster)));
    return { items: (await Promise.all(statuses)).map(({ item }) => item), setup: this.setup };
  }

  /** Once ready it stays so: when a cluster fails, its replicas must go on serving links and saying what is stale. */
  whyNotReady(): string | undefined {
    const watched = this.all().filter((cluster) => cluster.isWatched);
    const isRead = watched.every(
      ({ engine, findings, recorder }) =>
        (findings.isReady && recorder?.isReady !== false) ||
        !['connecting', 'connected'].includes(engine.connection.state),
    );
    this.wasReady ||= isRead && watched.some(({ engine }) => engine.isReady());
    if (this.wasReady) return undefined;
    return isRead
      ? 'No cluster has been reached. The page and the log say why.'
      : 'The cluster is still being read.';
  }

  private close(name: string): void {
    const cluster = this.byName.get(name);
    if (!cluster) return;
    this.onRemove(cluster);
    cluster.stop();
  }
}
