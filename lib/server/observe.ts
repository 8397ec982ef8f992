import { within } from '@/lib/async/waiting';
import type { Observed } from '@/lib/incidents/observed';
import type { Viewer } from '@/lib/model/access/viewer';
import type { ClusterIdentity } from '@/lib/model/actions/audit';
import { statusFor } from './cluster-item';
import type { OpenCluster } from './open-cluster';

/** A stored record opens, and a scene is captured, however slow its cluster is. */
const PATIENCE_MS = 3000;

export function inTime<Value>(pending: Promise<Value> | undefined): Promise<Value | undefined> {
  return within(PATIENCE_MS, pending).catch(() => undefined);
}

export function observe(cluster: OpenCluster, identity: ClusterIdentity, viewer: Viewer): Observed {
  const { engine, reads, mode } = cluster;
  return {
    identity,
    source: mode,
    diagnosis: engine.diagnosis,
    viewer,
    isCurrent: cluster.isCurrent,
    rehearsed: cluster.actions.rehearsed().length,
    detail: (uid) => reads.detail(uid, viewer),
    coverage: async () => (await statusFor(cluster, viewer, Promise.resolve(viewer))).item.coverage,
    signals: (uid) => inTime(mode === 'live' ? reads.signals(uid, viewer) : undefined),
  };
}
