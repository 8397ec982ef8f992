import { isApplied, type Update } from '@/lib/model/actions/edit';
import { defeatsCollector, resolveReference } from '@/lib/graph/references';
import type { ReferenceState } from '@/lib/model/diagnosis/detail';
import { type ObjectRecord, type OwnerReference, referenceTo } from '@/lib/model/objects/record';
import { code, listed, say, type Sentence } from '@/lib/model/text/sentence';
import { adoptionRefusal, adoptionWarnings, namedBy, refusalForTerminating } from './adoption-rules';
import { type ActionOf, type Assessment, refused, type Notes, type CheckContext } from './assessment';

export function checkAdoption(
  checks: CheckContext,
  action: ActionOf<'adopt'>,
  target: ObjectRecord,
): Assessment {
  const { graph } = checks.diagnosis;
  const owner = checks.find(action.ownerUid);
  if (!owner) {
    return refused(
      say`The new owner does not exist, and a reference to it would get ${target} deleted. Choose another owner.`,
    );
  }
  const replaced = target.owners.find(({ uid }) => uid === action.replaces);
  if (action.replaces !== undefined && !replaced) {
    return refused(say`${target} does not have the reference that was to be replaced.`);
  }

  const isDropped = ({ uid }: OwnerReference): boolean => uid === owner.uid || uid === action.replaces;
  const kept = target.owners.filter((reference) => !isDropped(reference));
  const reference = referenceTo(owner, action);
  const dropOwners = target.owners.filter(isDropped).map(({ uid }) => uid);
  const edit: Update = { type: 'update', dropOwners, addOwners: [reference] };
  if (isApplied(target, edit)) return refused(say`${owner} already owns ${target} in just this way.`);

  const stateOf = (other: OwnerReference): ReferenceState => resolveReference(graph, target, other).state;
  const others = kept
    .filter((other) => stateOf(other) === 'valid')
    .map((other) => namedBy(graph, target, other));
  const shield = kept.find((other) => defeatsCollector(stateOf(other)));
  const isTakenAway = replaced && replaced.uid !== owner.uid && stateOf(replaced) === 'valid';
  return {
    edit,
    refusal: refusalForTerminating(target) ?? adoptionRefusal(checks, target, owner, reference, kept),
    confirmation: 'none',
    warnings: {
      ...adoptionWarnings(graph, target, owner),
      takenAway:
        isTakenAway && say`The reference that is replaced, to ${namedBy(graph, target, replaced)}, is valid.`,
    },
    consequences: {
      lifetime: shield
        ? say`${target} is still never collected, because of its invalid reference to ${namedBy(graph, target, shield)}.`
        : others.length > 0
          ? say`${target} keeps ${listed(others)}, and is deleted only with the last of its owners.`
          : say`From then on, deleting ${owner} deletes ${target} too.`,
      stripped: checks.diagnosis.loss(target.uid) && strippedAgain(target),
    },
  };
}

function strippedAgain(target: ObjectRecord): Sentence {
  return say`The client that replaced ${target} will strip it again, until it patches instead.`;
}

/** Puts back what can safely go back, and warns of the rest. */
export function checkRestoration(checks: CheckContext, target: ObjectRecord): Assessment {
  const { diagnosis } = checks;
  const { graph } = diagnosis;
  const loss = diagnosis.loss(target.uid);
  if (!loss) return refused(say`No update was seen to strip anything that ${target} still lacks.`);

  const addOwners: OwnerReference[] = [];
  const warnings: Notes = { stripped: strippedAgain(target) };
  for (const lost of loss.owners) {
    const owner = checks.find(lost.uid);
    const refusal = owner
      ? adoptionRefusal(checks, target, owner, lost, [...target.owners, ...addOwners])
      : say`It no longer exists.`;
    if (owner && !refusal) {
      addOwners.push(referenceTo(owner, lost));
      Object.assign(warnings, adoptionWarnings(graph, target, owner));
    } else warnings.omitted = say`One former owner is left out. ${refusal ?? ''}`;
  }
  const dead = loss.finalizers.find((name) => diagnosis.judge(target, name).verdict === 'dead');
  warnings.dead =
    dead !== undefined && say`The controller of ${code(dead)} is gone, so it will hold up a deletion.`;

  const restored = [
    ...addOwners.map((owner) => namedBy(graph, target, owner)),
    ...loss.finalizers.map((name) => code(name)),
  ];
  return {
    edit: { type: 'update', addOwners, addFinalizers: loss.finalizers },
    refusal:
      refusalForTerminating(target) ??
      (restored.length === 0 ? say`Nothing can be put back. ${warnings.omitted || ''}` : undefined),
    confirmation: 'click',
    warnings,
    consequences: { restored: say`${target} gets back ${listed(restored, 6)}.` },
  };
}
