import { causeOf } from './cause';
import type { Context } from '@/lib/graph/context';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { CRD, definitionNameOf } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { kindNameOf } from '@/lib/model/objects/ref';
import { listed, plural, quote, say, type Sentence } from '@/lib/model/text/sentence';

/** One thing that a deletion waits for: another deletion, or a cause. `finalizer` is the entry that is held for it. */
export type Wait = { finalizer?: string } & (
  { on: 'object'; object: ObjectRecord } | { on: 'cause'; cause: Cause }
);

export function onObject(object: ObjectRecord): Wait {
  return { on: 'object', object };
}

export function onCause(cause: Cause): Wait {
  return { on: 'cause', cause };
}

export function inProgress(record: ObjectRecord, summary: Sentence): Wait {
  return onCause(causeOf('in-progress', record, summary, { advice: say`Wait.` }));
}

/** A kind that the API server fails to list is no matter of rights. */
function unlistable({ graph }: Context, record: ObjectRecord, groupKind: string): Cause[] {
  const { state, message = '' } = graph.coverage(groupKind, record.namespace) ?? {};
  const info = graph.kind(groupKind);
  const crd = state === 'failed' && info && graph.named(CRD, undefined, definitionNameOf(info));
  if (!crd) return [];
  const summary = say`${record} may be waiting for ${plural(info.kind)}, but the objects of ${crd} cannot be listed: ${quote(message, crd)}`;
  const advice = say`Put right what that error names: Kubernetes' own controllers cannot list them either. Do not force it meanwhile.`;
  return [causeOf('unseen', crd, summary, { advice })];
}

export function unseen(context: Context, record: ObjectRecord, groupKinds: string[]): Wait {
  const [failure] = groupKinds.flatMap((groupKind) => unlistable(context, record, groupKind));
  const names = listed(groupKinds.map((kind) => (kind.includes('/') ? kind : plural(kindNameOf(kind)))));
  const isRefused = groupKinds.some(
    (kind) => context.graph.coverage(kind, record.namespace)?.state !== 'failed' && !kind.includes('/'),
  );
  const summary = say`${record} may be waiting for something that cannot be seen from here: ${names}.`;
  const advice = say`Close that gap in coverage${isRefused ? ', or look for those objects with wider rights' : ''}. Do not force it meanwhile.`;
  return onCause(failure ?? causeOf('unseen', record, summary, { advice }));
}
