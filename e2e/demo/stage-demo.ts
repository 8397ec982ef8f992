import type { ControlPlane } from '../cluster/control-plane';
import type { Seen } from '../scenarios/scenario';
import { until } from '../support/until';
import { stageCarelessReconciler, stageTwoControllers } from './controllers';
import { stageEveryday } from './everyday';
import { stageOrphan, stageStuckNamespace, stageUnknownController } from './leftovers';
import { stageHypervisors, stageSharedSecret } from './machines';
import { stagePlatformChain } from './platform-chain';
import { stageShop } from './shop';
import { stageSyncTarget } from './sync-target';

/** Asks a running dashboard, which must be watching from before the staging to know what was stripped. */
export function seenBy(server: { url: string }, cluster: ControlPlane): Seen {
  const objects = `${server.url}/api/v1/clusters/${encodeURIComponent(cluster.context)}/objects`;
  return ({ metadata: { name, uid } }) =>
    until(`the dashboard to see ${name}`, async () => (await fetch(`${objects}/${uid}`)).ok);
}

async function allOf<Parts extends object>(parts: Parts) {
  const entries = await Promise.all(Object.entries(parts).map(async ([name, part]) => [name, await part]));
  return Object.fromEntries(entries) as { [Name in keyof Parts]: Awaited<Parts[Name]> };
}

/** Stages the whole demo, and returns the objects of each incident. Each part can also be staged alone. */
export function stageDemo(cluster: ControlPlane, seen: Seen) {
  return allOf({
    platformChain: stagePlatformChain(cluster, seen),
    hypervisors: stageHypervisors(cluster, seen),
    carelessReconciler: stageCarelessReconciler(cluster, seen),
    sharedSecret: stageSharedSecret(cluster),
    twoControllers: stageTwoControllers(cluster, seen),
    syncTarget: stageSyncTarget(cluster),
    stuckNamespace: stageStuckNamespace(cluster),
    unknownController: stageUnknownController(cluster),
    orphan: stageOrphan(cluster),
    shop: stageShop(cluster, seen),
    everyday: stageEveryday(cluster),
  });
}
