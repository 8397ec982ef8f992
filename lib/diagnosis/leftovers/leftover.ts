import { type Context, hasSettled } from '@/lib/graph/context';
import type { Evidence } from '@/lib/model/controllers/verdict';
import type { Reason } from '@/lib/model/diagnosis/reasons';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import { isKeptByHelm } from '@/lib/model/relations/manages';
import type { Sentence } from '@/lib/model/text/sentence';
import { emptyingSince } from '@/lib/rules/containers/namespace';
import { isNamespaceGone } from '@/lib/rules/requests/refusals';

/** Where leftovers came from. Those with the same key are one finding. */
export interface Origin {
  key: string;
  /** Completes "3 ConfigMaps of …". */
  name: Sentence;
  brief: Sentence;
}

export interface Leftover {
  object: Ref;
  reason: Reason;
  origin: Origin;
  summary: Sentence;
  evidence: Evidence[];
  advice: Sentence;
  /** As a quantity, for storage. */
  size?: string;
}

/** Nothing owns it, nobody asked for it to be kept, and nothing is about to take it away. */
export function mayBeLeftover(context: Context, record: ObjectRecord): boolean {
  return (
    record.owners.length === 0 &&
    !isTerminating(record) &&
    !isKeptByHelm(record) &&
    record.annotations['helm.sh/hook'] === undefined &&
    context.graph.isLive(record.groupKind, record.namespace) &&
    emptyingSince(context, record.namespace) === undefined &&
    !isNamespaceGone(context, record.namespace) &&
    hasSettled(context, record.uid)
  );
}
