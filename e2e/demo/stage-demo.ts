import type { ControlPlane } from '../cluster/control-plane';
import type { Seen } from '../scenarios/scenario';
import { until } from '../support/until';
import { stageCarelessReconciler, stageTwoControllers } from './controllers';
import { stageEveryday } from './everyday';
import { stageOrphan, stageStuckNamespace, stageUnknownController } from './leftovers';
import { stageHypervisors, stageSharedSecret } from './machines';
import { stagePlatformChain } from './platform-chain';
import { stageSyncTarget } from './sync-target';

/** Asks a running dashboard, which must be watching from before the staging to know what was stripped. */
export function seenBy(server: { url: string }, cluster: ControlPlane): Seen {
  const objects = `${server.url}/api/v1/clusters/${encodeURIComponent(cluster.context)}/objects`;
  return ({ metadata: { name, uid } }) =>
    until(`the dashboard to see ${name}`, async () => (await fetch(`${objects}/${uid}`)).ok);
}

/** Stages the whole demo, and returns the objects of each incident. Each part can also be staged alone. */
export async function stageDemo(cluster: ControlPlane, seen: Seen) {
  const [
    platformChain,
    hypervisors,
    carelessReconciler,
    sharedSecret,
    twoControllers,
    syncTarget,
    stuckNamespace,
    unknownController,
    orphan,
  ] = await Promise.all([
    stagePlatformChain(cluster, seen),
    stageHypervisors(cluster, seen),
    stageCarelessReconciler(cluster, seen),
    stageSharedSecret(cluster),
    stageTwoControllers(cluster, seen),
    stageSyncTarget(cluster),
    stageStuckNamespace(cluster),
    stageUnknownController(cluster),
    stageOrphan(cluster),
    stageEveryday(cluster),
  ]);
  return {
    platformChain,
    hypervisors,
    carelessReconciler,
    sharedSecret,
    twoControllers,
    syncTarget,
    stuckNamespace,
    unknownController,
    orphan,
  };
}
