import { resolveReference } from '@/lib/graph/references';
import { isPolicyFinalizer, ORPHAN, POLICY_FINALIZERS } from '@/lib/model/objects/finalizers';
import { API_SERVICE, NODE, WEBHOOK_CONFIGURATIONS } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import type { ActionOf, Assessment, CheckContext } from './assessment';

function reachOf(target: ObjectRecord): Sentence | undefined {
  if (target.groupKind === NODE) {
    return say`Make sure that the machine behind ${target} is off. Its Pods are started again elsewhere, and would run twice.`;
  }
  if (target.groupKind === API_SERVICE)
    return say`The API behind ${target} stops being served, for the whole cluster.`;
  return WEBHOOK_CONFIGURATIONS.some((kind) => kind === target.groupKind)
    ? say`Every webhook in ${target} stops checking or changing requests, for the whole cluster.`
    : undefined;
}

/** A second delete can only swap the finalizer that stands for the policy of the first. */
function repetitionOf(target: ObjectRecord, policyFinalizer: string | undefined): Sentence | undefined {
  const current = target.finalizers.find(isPolicyFinalizer);
  if (current === policyFinalizer || target.gracePeriodSeconds) {
    return say`${target} is already being deleted, and asking again will not hurry it. Fix what it waits for instead.`;
  }
  if (current === undefined)
    return say`${target} is already being deleted. This changes only what becomes of its dependents.`;
  const outcome =
    current === ORPHAN
      ? 'the dependents that were to be kept are deleted'
      : 'it stops waiting for its dependents';
  return say`${target} is already being deleted. This removes ${code(current)}, so ${outcome}.`;
}

export function checkDeletion(
  { diagnosis: { graph } }: CheckContext,
  { propagation }: ActionOf<'delete'>,
  target: ObjectRecord,
): Assessment {
  const reference = target.owners.find(({ controller }) => controller);
  const { state, owner } = reference ? resolveReference(graph, target, reference) : {};
  const isReplaced = state === 'valid' && owner && !isTerminating(owner) && !isTerminating(target);
  return {
    edit: { type: 'delete', propagation },
    confirmation: 'typed',
    warnings: {
      [target.groupKind]: reachOf(target),
      repeated: isTerminating(target) && repetitionOf(target, POLICY_FINALIZERS[propagation][0]),
      replaced: isReplaced && say`${owner} controls ${target}, and will probably make another.`,
    },
  };
}
