import { foregroundChain } from './01-foreground-chain';
import { nodeOwnsHypervisor } from './02-node-owns-hypervisor';
import { foregroundCycle } from './03-foreground-cycle';
import { namespaceCrFinalizer } from './04-namespace-cr-finalizer';
import { namespacePodFinalizer } from './05-namespace-pod-finalizer';
import { namespaceOwnFinalizers } from './06-namespace-own-finalizers';
import { namespaceForced } from './07-namespace-forced';
import { crdCleanup } from './08-crd-cleanup';
import { webhookBlocksPatch } from './09-webhook-blocks-patch';
import { volumeProtection } from './10-volume-protection';
import { podOnDeadNode } from './11-pod-on-dead-node';
import { jobTracking } from './12-job-tracking';
import { orphanFinalizer } from './13-orphan-finalizer';
import { syncTargetGone } from './14-sync-target-gone';
import { twoControllers } from './15-two-controllers';
import { uncollectableDependent } from './16-uncollectable-dependent';
import { unresolvableOwners } from './17-unresolvable-owners';
import { clusterChild } from './18-cluster-child';
import { collectedByMistake } from './19-collected-by-mistake';
import { strippedByReplace } from './20-stripped-by-replace';
import { cascadeOrphan } from './21-cascade-orphan';
import { adoptionTraps } from './22-adoption-traps';
import { healthySharedSecret } from './23-healthy-shared-secret';
import { healthyEveryday } from './24-healthy-everyday';
import { healthyGracePeriod } from './25-healthy-grace-period';
import { externalController } from './26-external-controller';
import { deadApiservice } from './27-dead-apiservice';
import { deadConversion } from './28-dead-conversion';
import { statusFight } from './29-status-fight';
import { operatorLostItsRights } from './30-operator-lost-its-rights';
import { argoTrackedChild } from './31-argo-tracked-child';
import { controllerLedCascade } from './32-controller-led-cascade';
import { snapshotHoldsClaim } from './33-snapshot-holds-claim';
import { usageWaitsForItsOwner } from './35-usage-waits-for-its-owner';
import { loadBalancerRefused } from './36-load-balancer-refused';
import { schemaRefusesTheRemoval } from './38-schema-refuses-the-removal';
import { oneBinaryTwoOwners } from './40-one-binary-two-owners';
import { copyCollectedInALoop } from './41-copy-collected-in-a-loop';
import { jobDeletedByApi } from './44-job-deleted-by-api';
import type { Scenario } from './scenario';

export const SCENARIOS: readonly Scenario[] = [
  foregroundChain,
  nodeOwnsHypervisor,
  foregroundCycle,
  namespaceCrFinalizer,
  namespacePodFinalizer,
  namespaceOwnFinalizers,
  namespaceForced,
  crdCleanup,
  webhookBlocksPatch,
  volumeProtection,
  podOnDeadNode,
  jobTracking,
  orphanFinalizer,
  syncTargetGone,
  twoControllers,
  uncollectableDependent,
  unresolvableOwners,
  clusterChild,
  collectedByMistake,
  strippedByReplace,
  cascadeOrphan,
  adoptionTraps,
  healthySharedSecret,
  healthyEveryday,
  healthyGracePeriod,
  externalController,
  deadApiservice,
  deadConversion,
  statusFight,
  operatorLostItsRights,
  argoTrackedChild,
  controllerLedCascade,
  snapshotHoldsClaim,
  usageWaitsForItsOwner,
  loadBalancerRefused,
  schemaRefusesTheRemoval,
  oneBinaryTwoOwners,
  copyCollectedInALoop,
  jobDeletedByApi,
];
