// What Pods that go for good leave behind: `calculateStatus` of the workload controllers, and `podToEndpoint` in k8s.io/endpointslice.
import { type Context, lookup } from '@/lib/graph/context';
import { factsOf } from '@/lib/model/objects/facts';
import { POD, SERVICE } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { selects } from '@/lib/model/objects/selector';
import { isDeleted } from '@/lib/rules/events';
import { slicesOf } from '@/lib/rules/requests/backends';
import { allServed } from '@/lib/rules/requests/served';
import type { Reconciler } from '@/lib/rules/rule';
import { isReplaced, workloadsAbove } from './controlled';

/** By the UID of each workload or Service in a namespace. Of Services, only those that the API server calls. */
const podsBehind = lookup((context, namespace): Map<string, { pod: ObjectRecord }[]> => {
  const { graph } = context;
  const names = new Set(
    allServed(context)
      .get(namespace)
      ?.map(({ service }) => service.name),
  );
  const services = [...names].flatMap((name) => graph.named(SERVICE, namespace, name) ?? []);
  const ties = graph.ofKind(POD, namespace).flatMap((pod) => {
    const selecting = services.filter((service) => {
      const selector = factsOf(service, 'service')?.selector;
      return selector && selects(selector, pod.labels);
    });
    return isTerminating(pod)
      ? []
      : [...workloadsAbove(context, pod), ...selecting].map(({ uid }) => ({ uid, pod }));
  });
  return Map.groupBy(ties, ({ uid }) => uid);
});

/** Whether a workload or a Service had Pods before the action, and will have none. */
export function hasLostItsPods(context: Context, { uid, namespace }: ObjectRecord): boolean {
  const pods = podsBehind(context, namespace).get(uid) ?? [];
  return (
    pods.length > 0 &&
    pods.every(({ pod }) => {
      const current = context.graph.object(pod.uid);
      return (!current || isTerminating(current)) && !isReplaced(context, pod);
    })
  );
}

export const readiness: Reconciler = {
  watch({ context, before }, event) {
    if (!isDeleted(event, POD)) return [];
    const { namespace = '' } = event.before;
    const services = (allServed(context).get(namespace) ?? []).map(({ service }) =>
      context.graph.named(SERVICE, namespace, service.name),
    );
    return [...workloadsAbove(before, event.before), ...services];
  },

  reconcile(client, record) {
    const facts = factsOf(record, 'workload');
    if (facts?.readyReplicas === 0 || !hasLostItsPods(client.context, record)) return;
    if (facts) client.setFacts(record, { ...facts, readyReplicas: 0 });
    else
      for (const slice of slicesOf(client.context, record))
        client.setFacts(slice, { type: 'endpoint-slice', readyEndpoints: 0 });
  },
};
