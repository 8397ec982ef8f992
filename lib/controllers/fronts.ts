import type { Context } from '@/lib/graph/context';
import { factsOf } from '@/lib/model/objects/facts';
import { POD } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { selects } from '@/lib/model/objects/selector';
import { podsUnder } from './installed';

/** Whether a Service sends its requests to this workload alone. */
export function fronts(context: Context, service: ObjectRecord, workloads: readonly ObjectRecord[]): boolean {
  const selector = factsOf(service, 'service')?.selector;
  if (!selector) return false;
  const near = workloads.filter(({ namespace }) => namespace === service.namespace);
  const own = new Set(near.flatMap((workload) => podsUnder(context, workload)).map(({ uid }) => uid));
  const pods = context.graph.ofKind(POD, service.namespace).filter(({ labels }) => selects(selector, labels));
  return pods.length > 0
    ? pods.every(({ uid }) => own.has(uid))
    : near.some((workload) => selects(selector, factsOf(workload, 'workload')?.selector?.matchLabels ?? {}));
}
