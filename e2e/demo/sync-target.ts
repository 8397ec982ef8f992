import type { ControlPlane } from '../cluster/control-plane';

// The keys of the two targets in workspace root:org:ws.
const EAST = 'bqxBBZ8ctzxfjIBIYWicv8uP93YLzDe9UAQN5z';
const WEST = '2gzO8uuQmIoZ2FE95zoOPKtrtGGXzzjAvtl6q5';
const GROUP = 'workload.kcp.dev';
export const SYNCER_FINALIZER = `${GROUP}/syncer-${EAST}`;

/** SyncTarget us-east1 was deleted. Twelve Deployments hang on its finalizer, and three more will. */
export async function stageSyncTarget(cluster: ControlPlane) {
  const targets = cluster.in('default', GROUP);
  await targets.crd('SyncTarget', 'Cluster');
  const east = await targets.cr('SyncTarget', 'us-east1', { labels: { [`internal.${GROUP}/key`]: EAST } });
  await targets.cr('SyncTarget', 'us-west1', { labels: { [`internal.${GROUP}/key`]: WEST } });

  const options = { metadata: { finalizers: [SYNCER_FINALIZER] }, manager: 'syncer' };
  const teams = await Promise.all(
    ['team-maps', 'team-media', 'team-mobile'].map((name) => cluster.namespace(name)),
  );
  const deploy = (...names: string[]) =>
    Promise.all(teams.flatMap((s) => names.map((name) => s.workload('Deployment', name, 0, options))));
  const stuck = await deploy('api', 'cache', 'ingest', 'worker');
  const atRisk = await deploy('frontend');

  await targets.delete(east);
  await Promise.all(stuck.map((deployment) => targets.delete(deployment)));
  return { stuck, atRisk };
}
