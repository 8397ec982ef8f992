// A backend that is restarting looks as dead as one that was uninstalled, and only the second may be written off.
import type { Context } from '@/lib/graph/context';
import { factsOf, type LabelSelector, type ServiceName } from '@/lib/model/objects/facts';
import {
  DAEMON_SET,
  DEPLOYMENT,
  POD,
  REPLICA_SET,
  REPLICATION_CONTROLLER,
  SERVICE,
  STATEFUL_SET,
} from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { selects } from '@/lib/model/objects/selector';
import { releaseOf } from '@/lib/model/relations/helm';
import { backendOf, isDead } from './backends';

/** A workload's selector is only part of its Pods' labels, so all that it can show is that they differ. */
function conflicts({ matchLabels = {} }: LabelSelector, other: LabelSelector = {}): boolean {
  return Object.entries(other.matchLabels ?? {}).some(
    ([key, value]) => (matchLabels[key] ?? value) !== value,
  );
}

const WORKLOAD_KINDS = [DEPLOYMENT, STATEFUL_SET, DAEMON_SET, REPLICA_SET, REPLICATION_CONTROLLER];

function isServiceUninstalled(
  context: Context,
  caller: ObjectRecord,
  name: ServiceName | undefined,
): boolean {
  const { graph } = context;
  const backend = backendOf(context, name);
  if (!name || !isDead(backend)) return false;
  const workloads = WORKLOAD_KINDS.flatMap((groupKind) => graph.ofKind(groupKind, name.namespace));
  if (backend === 'missing') {
    // With no selector to go by, a workload of its name or its release may be the backend.
    const release = releaseOf(caller)?.name;
    return !workloads.some(
      (workload) =>
        `${name.name}-`.startsWith(`${workload.name}-`) || (release && releaseOf(workload)?.name === release),
    );
  }
  const selector = factsOf(graph.named(SERVICE, name.namespace, name.name), 'service')?.selector;
  return (
    selector !== undefined &&
    [POD, ...WORKLOAD_KINDS].every((groupKind) => graph.isLive(groupKind, name.namespace)) &&
    !graph.ofKind(POD, name.namespace).some(({ labels }) => selects(selector, labels)) &&
    workloads.every((workload) => conflicts(selector, factsOf(workload, 'workload')?.selector))
  );
}

/** The Service of an APIService, or of each webhook in a configuration. Nothing stands for a URL. */
export function servicesOf(caller: ObjectRecord): (ServiceName | undefined)[] {
  const webhooks = factsOf(caller, 'webhook-configuration')?.webhooks;
  return webhooks?.map(({ service }) => service) ?? [factsOf(caller, 'api-service')?.service];
}

/** Whether nothing is left that could serve any part of this APIService or webhook configuration. */
export function isBackendUninstalled(context: Context, caller: ObjectRecord): boolean {
  return servicesOf(caller).every((service) => isServiceUninstalled(context, caller, service));
}
