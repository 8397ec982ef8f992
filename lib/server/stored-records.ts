import { userInfo } from 'node:os';
import { Incidents } from '@/lib/incidents/incidents';
import type { ClusterLookup, Observed } from '@/lib/incidents/observed';
import { Recorder } from '@/lib/incidents/recorder';
import type { KubeClient } from '@/lib/kube/connect/client';
import { statusOf } from '@/lib/kube/connect/errors';
import type { ClusterIdentity } from '@/lib/model/actions/audit';
import type { Endpoint } from '@/lib/model/api/endpoint';
import { importIncidentEndpoint, type IncidentLink } from '@/lib/model/api/incidents';
import type { IncidentHeader } from '@/lib/model/history/incident';
import type { Caller, Viewer } from '@/lib/model/access/viewer';
import { within } from '@/lib/async/waiting';
import { Storage } from '@/lib/storage/storage';
import { statusFor } from './cluster-item';
import { limitedBody } from './http/input';
import type { OpenCluster } from './open-cluster';
import type { Call } from './route';
import type { Runtime } from './runtime';

/** A stored record opens, and a scene is captured, however slow its cluster is. */
const PATIENCE_MS = 3000;

type Asking = Pick<Call<Endpoint>, 'caller' | 'request'>;

function inTime<Value>(pending: Promise<Value> | undefined): Promise<Value | undefined> {
  return within(PATIENCE_MS, pending).catch(() => undefined);
}

async function readClusterUid(client: KubeClient): Promise<string | undefined> {
  try {
    const namespace = await client.read({ path: '/api/v1/namespaces/kube-system', metadataOnly: true });
    return (namespace as { metadata?: { uid?: string } }).metadata?.uid;
  } catch (error) {
    if (statusOf(error) === 403 || statusOf(error) === 404) return undefined;
    throw error;
  }
}

/** A container's user often has no name. */
function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    return 'anonymous';
  }
}

function observe(cluster: OpenCluster, identity: ClusterIdentity, viewer: Viewer): Observed {
  const { engine, reads, mode } = cluster;
  return {
    identity,
    source: mode,
    diagnosis: engine.diagnosis,
    viewer,
    isCurrent: engine.connection.state === 'connected' && engine.isReady(),
    detail: (uid) => reads.detail(uid, viewer),
    coverage: async () => (await statusFor(cluster, viewer, Promise.resolve(viewer))).item.coverage,
    signals: (uid) => inTime(mode === 'live' ? reads.signals(uid, viewer) : undefined),
  };
}

/** Joins storage to the server's clusters and callers. */
export class StoredRecords implements ClusterLookup {
  readonly storage: Storage;

  constructor(private readonly runtime: Runtime) {
    this.storage = new Storage(runtime.settings, (trouble) => {
      if (trouble)
        runtime.log.error(`Nothing can be shared or changed until storage works. ${trouble.message}`);
      else runtime.log.info('Storage works again');
    });
  }

  recorderFor({ name, engine }: OpenCluster, client: KubeClient): Recorder {
    return new Recorder(this.storage, { name, store: engine.store, readUid: () => readClusterUid(client) });
  }

  incidentsFor({ caller, request }: Asking): Incidents {
    const { user, baseUrl, loopback } = this.runtime.session(caller, request);
    const name = user ?? (this.runtime.settings.insecureNoAuth ? 'anonymous' : localUser());
    return new Incidents(this.storage, this, { caller, name, baseUrl, loopback });
  }

  async import(asking: Asking): Promise<IncidentLink> {
    const chunks = await Array.fromAsync(limitedBody(asking.request, importIncidentEndpoint));
    return this.incidentsFor(asking).import(Buffer.concat(chunks));
  }

  async named(caller: Caller, name: string): Promise<Observed> {
    const cluster = this.runtime.clusters.open(name, caller);
    const identity = await inTime(cluster.recorder?.identify());
    return observe(cluster, identity ?? { name }, await cluster.viewerFor(caller));
  }

  async matching(
    caller: Caller,
    { cluster: wanted, source }: Pick<IncidentHeader, 'cluster' | 'source'>,
  ): Promise<Observed | undefined> {
    // Any dump may bear any name, so to have opened one proves no right to the records of another.
    if (source === 'dump' && !caller.admin) return undefined;
    const { clusters } = this.runtime;
    const namesake = clusters.find(wanted.name);
    const isWanted = (cluster: OpenCluster): boolean =>
      cluster.mode === source &&
      (wanted.uid === undefined ? cluster === namesake : cluster.recorder?.identity?.uid === wanted.uid);
    if (namesake?.mode === source && !clusters.all().some(isWanted))
      await inTime(namesake.recorder?.identify());

    const cluster = namesake && isWanted(namesake) ? namesake : clusters.all().find(isWanted);
    if (!cluster) return undefined;
    cluster.start();
    const viewer = await this.runtime.viewerOf(caller, cluster.name);
    return observe(cluster, { name: cluster.name, uid: wanted.uid }, viewer);
  }
}
