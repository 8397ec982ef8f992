import { factsOf } from '@/lib/model/objects/facts';
import { ENDPOINT_SLICE, ENDPOINTS, IP_ADDRESS, SERVICE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { isGone } from './events';
import { slicesOf } from './requests/backends';
import type { Reconciler } from './rule';

function isManagedBy({ labels }: ObjectRecord, controller: string): boolean {
  return labels['endpointslice.kubernetes.io/managed-by'] === `${controller}.k8s.io`;
}

/**
 * What goes with a Service by name alone: `syncService` in pkg/controller/endpoint, `deleteMirroredSlices` in
 * pkg/controller/endpointslicemirroring, and `releaseClusterIPs` in pkg/registry/core/service.
 */
export const serviceParts: Reconciler = {
  watch({ context }, event) {
    const { graph } = context;
    const { before } = event;
    if (!isGone(event, SERVICE) && !isGone(event, ENDPOINTS)) return [];
    const addresses = factsOf(before, 'service')?.clusterIPs ?? [];
    return [
      graph.named(ENDPOINTS, before.namespace, before.name),
      ...slicesOf(context, before).filter((slice) => isManagedBy(slice, 'endpointslicemirroring-controller')),
      ...addresses.map((address) => graph.named(IP_ADDRESS, undefined, address)),
    ];
  },

  reconcile: (client, part) => client.delete(part),
};

/** A slice that its Service does not own is replaced at the next sync: `reconcileByAddressType` in k8s.io/endpointslice. */
export const releasedSlice: Reconciler = {
  watch: (_, { before, after }) =>
    after?.groupKind === ENDPOINT_SLICE &&
    after.owners !== before.owners &&
    isManagedBy(after, 'endpointslice-controller')
      ? [after]
      : [],

  reconcile(client, slice) {
    const { graph } = client.before;
    const service = graph.named(SERVICE, slice.namespace, slice.labels['kubernetes.io/service-name'] ?? '');
    if (!service || slice.owners.some(({ uid }) => uid === service.uid) || !client.maybe()) return;
    client.delete(slice, {
      warning: say`Kubernetes replaces an EndpointSlice that ${service} does not own.`,
    });
  },
};
