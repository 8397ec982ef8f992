// A backend that is restarting looks as dead as one that was uninstalled, and only the second may be written off.
import type { Context } from '@/lib/graph/context';
import { factsOf, type LabelSelector, type ServiceName } from '@/lib/model/objects/facts';
import { DAEMON_SET, DEPLOYMENT, POD, SERVICE, STATEFUL_SET } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { selects } from '@/lib/model/objects/selector';
import { backendOf } from './backends';

/** A workload's selector is only part of its Pods' labels, so all that it can show is that they differ. */
function conflicts({ matchLabels = {} }: LabelSelector, other: LabelSelector = {}): boolean {
  return Object.entries(other.matchLabels ?? {}).some(
    ([key, value]) => (matchLabels[key] ?? value) !== value,
  );
}

function isServiceUninstalled(context: Context, name: ServiceName | undefined): boolean {
  const backend = backendOf(context, name);
  if (!name || backend !== 'no-endpoints') return backend === 'missing';
  const { graph } = context;
  const selector = factsOf(graph.named(SERVICE, name.namespace, name.name), 'service')?.selector;
  if (!selector) return false;
  const mayBack = (record: ObjectRecord): boolean =>
    record.groupKind === POD
      ? selects(selector, record.labels)
      : !conflicts(selector, factsOf(record, 'workload')?.selector);
  return [POD, DEPLOYMENT, STATEFUL_SET, DAEMON_SET].every(
    (groupKind) =>
      graph.isLive(groupKind, name.namespace) && !graph.ofKind(groupKind, name.namespace).some(mayBack),
  );
}

/** The Service of an APIService, or of each webhook in a configuration. Nothing stands for a URL. */
export function servicesOf(caller: ObjectRecord): (ServiceName | undefined)[] {
  const webhooks = factsOf(caller, 'webhook-configuration')?.webhooks;
  return webhooks?.map(({ service }) => service) ?? [factsOf(caller, 'api-service')?.service];
}

/** Whether nothing is left that could serve any part of this APIService or webhook configuration. */
export function isBackendUninstalled(context: Context, caller: ObjectRecord): boolean {
  return servicesOf(caller).every((service) => isServiceUninstalled(context, service));
}
