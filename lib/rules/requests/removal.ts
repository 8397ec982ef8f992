// What refuses or undoes the removal of one finalizer, where an update that changes nothing would pass.
import { type Context, hopelessAfter } from '@/lib/graph/context';
import type { Cause } from '@/lib/model/diagnosis/finding';
import type { Hold } from '@/lib/model/diagnosis/hold';
import { deletionBegan, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import { code, listed, quote, say } from '@/lib/model/text/sentence';
import { causeOf } from '@/lib/rules/cause';
import { denialOf, hooksOn } from './admission';
import { definitionOf } from './conversion';

const MUTATING_POLICY = 'MutatingAdmissionPolicy.admissionregistration.k8s.io';

/** An ordinary deletion is over long before this, and costs no request. */
export function holdOf(context: Context, record: ObjectRecord, finalizer: string): Hold | undefined {
  if (!isTerminating(record)) return undefined;
  if (!context.isUndated && !context.passed(record.deletedAt + hopelessAfter(context) / 2)) return undefined;
  const index = record.finalizers.indexOf(finalizer);
  return context.graph.hold({
    type: 'hold',
    object: refOf(record),
    finalizer,
    index,
    since: deletionBegan(record),
  });
}

/** The API server does not say which of these changed a request. A policy's scope is not known. */
function mutatorsOf(context: Context, record: ObjectRecord): Ref[] {
  const configurations = hooksOn(context, record, 'UPDATE')
    .map(({ configuration }) => configuration)
    .filter(({ kind }) => kind.startsWith('Mutating'));
  return configurations.length > 0
    ? [...new Map(configurations.map((one) => [one.uid, one])).values()]
    : context.graph.ofKind(MUTATING_POLICY).sort(compareRefs);
}

function undoneBy(mutators: Ref[], record: ObjectRecord, finalizer: string): Cause[] {
  const who = mutators.length > 1 ? say`One of ${listed(mutators)}` : listed(mutators);
  const summary = say`${who} puts ${code(finalizer, record)} back on ${record} whenever it is removed.`;
  const advice = say`Make it skip objects that are being deleted, or limit it to CREATE.`;
  return mutators
    .slice(0, 1)
    .map((first) => causeOf('admission-undone', first, summary, { permanent: true, advice }));
}

function invalid(context: Context, record: ObjectRecord, message: string): Cause {
  const mutators = mutatorsOf(context, record);
  const [mutator] = mutators;
  const crd = definitionOf(context, record.groupKind);
  const error = quote(message, record);
  // A webhook that adds a finalizer back is refused for adding one during the deletion.
  if (mutator && (!crd || message.includes('metadata.'))) {
    const summary = say`Every update to ${record} is refused, probably because ${listed(mutators)} changes what may no longer change: ${error}`;
    return causeOf('invalid-object', mutator, summary, {
      permanent: true,
      advice: say`Limit that webhook to CREATE, or make it skip objects that are being deleted.`,
    });
  }
  const summary = say`${crd ? say`The schema of ${crd}` : 'Validation'} refuses every update to ${record}, whoever sends it: ${error}`;
  const advice = say`Give the object what the error asks for${crd ? ', or loosen the schema' : ''}. Its finalizer can then be removed.`;
  return causeOf('invalid-object', crd ?? record, summary, { permanent: true, advice });
}

export function finalizerRefusals(context: Context, record: ObjectRecord, finalizer: string): Cause[] {
  const { outcome, by = '', message = '' } = holdOf(context, record, finalizer)?.refusal ?? {};
  if (outcome === 'denied')
    return denialOf(context, record, say`the removal of ${code(finalizer, record)} from`, { by, message });
  if (outcome === 'undone') return undoneBy(mutatorsOf(context, record), record, finalizer);
  return outcome === 'invalid' ? [invalid(context, record, message)] : [];
}
