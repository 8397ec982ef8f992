// What the API server makes of a DELETE: `Store.Delete` and `BeforeDelete` in k8s.io/apiserver/pkg/registry.
import type { Context } from '@/lib/graph/context';
import { factsOf } from '@/lib/model/objects/facts';
import { CRD_CLEANUP, isPolicyFinalizer, POLICY_FINALIZERS } from '@/lib/model/objects/finalizers';
import { CRD, POD } from '@/lib/model/objects/kinds';
import { finalizersOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { awaitsKubelet, gracePeriodOf } from '@/lib/rules/nodes/kubelet';
import type { DeleteOptions } from '@/lib/rules/rule';

/** The API server removes such an object in the very write that makes it so. */
export function isFree(record: ObjectRecord): boolean {
  return isTerminating(record) && finalizersOf(record).length === 0 && !awaitsKubelet(record);
}

function finalizersAfter(record: ObjectRecord, { propagation }: DeleteOptions): readonly string[] {
  const { finalizers } = record;
  // A CRD's and a Namespace's own `Delete` come first: one ignores the first policy, and the other every later one.
  if (record.groupKind === CRD && !isTerminating(record)) return [...new Set([...finalizers, CRD_CLEANUP])];
  const isEmptying = isTerminating(record) && Boolean(factsOf(record, 'namespace')?.specFinalizers.length);
  if (!propagation || isEmptying) return finalizers;
  const wanted = POLICY_FINALIZERS[propagation];
  if (finalizers.filter(isPolicyFinalizer).join() === wanted.join()) return finalizers;
  return [...finalizers.filter((name) => !isPolicyFinalizer(name)), ...wanted];
}

/** The very same record if the request stores nothing, and so wakes no controller. */
export function afterDelete(context: Context, record: ObjectRecord, options: DeleteOptions): ObjectRecord {
  if (awaitsKubelet(record)) return options.force ? { ...record, gracePeriodSeconds: 0 } : record;
  const finalizers = finalizersAfter(record, options);
  if (isTerminating(record)) return finalizers === record.finalizers ? record : { ...record, finalizers };
  const gracePeriodSeconds = record.groupKind === POD && !options.force ? gracePeriodOf(context, record) : 0;
  return { ...record, finalizers, deletedAt: context.graph.now(), gracePeriodSeconds };
}
