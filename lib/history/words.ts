import { isoTime } from '@/lib/graph/context';
import type { DeletedObject } from '@/lib/model/history/cascade';
import type { Deletion, DeletionReason } from '@/lib/model/history/deletion';
import type { ObjectRecord, OwnerReference } from '@/lib/model/objects/record';
import { type Ref, refOf } from '@/lib/model/objects/ref';
import { code, listed, type Part, say, type Sentence } from '@/lib/model/text/sentence';
import { earliestOf } from './order';
import { isDeliberate } from './requesters';

const UNSETTLED = 'The order of events does not settle it';

/** A reference is part of its bearer, so whoever sees that may read it. */
function named({ kind, name }: OwnerReference, bearer: ObjectRecord): Part {
  return code(`${kind} ${name}`, bearer);
}

function directly({ record, by }: Deletion, controller: Part | undefined, isUnsettled: boolean): Sentence {
  if (by?.isEviction) return say`It was evicted.`;
  if (!isUnsettled) return say`It was deleted directly.`;
  if (controller) return say`It was deleted directly, or by its controller ${controller}. ${UNSETTLED}.`;
  const other = record.owners.length > 0 ? 'an owner that could not be seen' : 'a Node that had just gone';
  return say`It was deleted directly, or went with ${other}. ${UNSETTLED}.`;
}

function whyOf(deletion: Deletion, reason: DeletionReason, isUnsettled: boolean, parent?: Ref): Sentence {
  const { record } = deletion;
  const reference = record.owners.find(({ controller }) => controller);
  const controller = reference && named(reference, record);
  const leader = parent ?? 'an object that the history no longer has';
  const or = (words: Sentence): Sentence =>
    isUnsettled ? say`${words} ${UNSETTLED}: it may have been deleted directly.` : words;
  switch (reason) {
    case 'direct':
      return directly(deletion, controller, isUnsettled);
    case 'owner':
      return or(say`Its ${record.owners.length > 1 ? 'last ' : ''}owner, ${leader}, was deleted.`);
    case 'namespace':
      return or(say`It was in ${leader}, which was deleted.`);
    case 'definition':
      return or(say`Its kind went with ${leader}.`);
    case 'followed':
      return or(say`Kubernetes deleted it after ${leader}.`);
    case 'cleaned-up':
      return or(say`It went in the clean-up of ${leader}.`);
    case 'replaced':
      return or(say`Its controller, ${controller ?? ''}, replaced it or needed it no longer.`);
    case 'finished':
      return or(
        say`It had finished, and ${controller ? say`${controller} keeps only the latest` : 'its time to live ran out'}.`,
      );
    case 'invalid-reference': {
      const owners = listed(record.owners.map((owner) => named(owner, record)));
      const doubt = isUnsettled ? ` ${UNSETTLED}: that owner may have gone while nothing was watching.` : '';
      return say`Its reference to ${owners} was invalid, so the garbage collector took it.${doubt}`;
    }
  }
}

/** A request settles what the order of events left open. */
export function describe(deletion: Deletion, parent: Ref | undefined): DeletedObject {
  const { record, began, gone, origin, by } = deletion;
  const reason = by && (isDeliberate(by) || by.isEviction) ? 'direct' : origin.reason;
  const isUnsettled = origin.isUnsettled === true && !by;
  return {
    object: refOf(record),
    createdAt: isoTime(record.createdAt),
    beganAt: isoTime(earliestOf(began)),
    goneAt: gone && isoTime(gone.at),
    earliest: gone?.earliest === undefined ? undefined : isoTime(gone.earliest),
    reason,
    unsettled: isUnsettled || undefined,
    why: whyOf(deletion, reason, isUnsettled, parent),
    parent: parent?.uid,
    by: by && {
      user: by.user,
      impersonator: by.impersonator,
      client: by.client,
      at: isoTime(by.at),
      propagation: by.propagation,
    },
  };
}
