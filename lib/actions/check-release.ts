import { resolveReference } from '@/lib/graph/references';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { claims } from '@/lib/rules/workloads/adoption';
import { namedBy } from './adoption-rules';
import { type ActionOf, type Assessment, refused, type CheckContext } from './assessment';

/** Drops a reference, or only its blocking flag. */
export function checkRelease(
  { diagnosis: { graph } }: CheckContext,
  { type, ownerUid }: ActionOf<'release' | 'unblock'>,
  target: ObjectRecord,
): Assessment {
  const reference = target.owners.find(({ uid }) => uid === ownerUid);
  if (!reference) return refused(say`${target} has no reference to that owner.`);
  const named = namedBy(graph, target, reference);
  if (type === 'unblock') {
    if (!reference.blockOwnerDeletion)
      return refused(say`${target} does not block the deletion of ${named}.`);
    return {
      edit: { type: 'update', unblockOwner: ownerUid },
      confirmation: 'click',
      consequences: { unblocked: say`${named} no longer waits for ${target}. The reference itself stays.` },
    };
  }

  const { state, owner } = resolveReference(graph, target, reference);
  const isInCharge =
    state === 'valid' && reference.controller && owner !== undefined && !isTerminating(owner);
  return {
    edit: { type: 'update', dropOwners: [ownerUid] },
    confirmation: 'click',
    warnings: {
      controller:
        isInCharge &&
        (claims(owner, target)
          ? say`${named} still selects ${target}, and will adopt it again unless its labels are changed.`
          : say`${named} is the controller of ${target}. It may put the reference back, or make a replacement.`),
    },
    consequences: {
      released:
        !isTerminating(target) &&
        target.owners.length === 1 &&
        say`With no owner left, the garbage collector will never delete ${target}.`,
    },
  };
}
