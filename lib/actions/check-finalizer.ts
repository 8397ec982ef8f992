import { countsAsAbsent, resolveReference } from '@/lib/graph/references';
import type { GraphView } from '@/lib/graph/view';
import type { Confirmation } from '@/lib/model/actions/plan';
import { finalizersOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { code, counted, listed, say, type Sentence } from '@/lib/model/text/sentence';
import type { Judgement, Verdict } from '@/lib/model/controllers/verdict';
import { type ActionOf, type Assessment, refused, type CheckContext } from './assessment';

const CONFIRMATIONS: Record<Verdict, Confirmation> = {
  dead: 'none',
  down: 'click',
  unknown: 'click',
  alive: 'typed',
};

function riskOf(
  { verdict, basis, controller, remedy }: Judgement,
  target: ObjectRecord,
): Sentence | undefined {
  const who = controller ? say`Its controller, ${controller.object},` : say`Its controller`;
  switch (verdict) {
    case 'dead':
      return undefined;
    case 'down':
      if (remedy) return say`${who} runs but cannot act. Once it can, it finishes the clean-up itself.`;
      return say`${who} is installed but not running. Bring it back, and it finishes the clean-up itself.`;
    case 'unknown':
      if (basis === 'built-in')
        return say`Kubernetes has stalled on this finalizer. Check kube-controller-manager first.`;
      return say`Its controller may still be running where Ownerscope cannot see it. Make sure that it is gone.`;
    case 'alive':
      if (!isTerminating(target)) return say`${who} is alive, and may put it straight back.`;
      return basis === 'built-in'
        ? say`Kubernetes itself handles this finalizer, and normally needs no help.`
        : say`${who} is alive and may be in the middle of its clean-up. It is safer to wait.`;
  }
}

/** The collector took a living owner for absent, so that nobody meant this object to be deleted. */
function wasCollectedByMistake(graph: GraphView, target: ObjectRecord): boolean {
  const states = target.owners.map((reference) => resolveReference(graph, target, reference).state);
  return isTerminating(target) && states.every(countsAsAbsent) && states.some((state) => state !== 'gone');
}

function skippedCleanUp({ known }: Judgement): Sentence {
  if (known?.ifRemoved) return say`Its clean-up is skipped. ${known.ifRemoved.replace(/\.?$/, '.')}`;
  return known?.risk === 'harmless'
    ? say`Its clean-up is skipped, which leaves nothing behind.`
    : say`Its clean-up is skipped: whatever it made outside the cluster stays.`;
}

export function checkFinalizerRemoval(
  { diagnosis }: CheckContext,
  { finalizer }: ActionOf<'remove-finalizer'>,
  target: ObjectRecord,
): Assessment {
  if (!finalizersOf(target).includes(finalizer)) {
    return refused(say`${target} does not have the finalizer ${code(finalizer)}.`);
  }
  const judgement = diagnosis.judge(target, finalizer);
  const losesData = judgement.known?.risk === 'data-loss';
  const lastCopy =
    wasCollectedByMistake(diagnosis.graph, target) &&
    say`${target} was collected because of an invalid reference, and this may be its last copy. Save its manifest first.`;
  const isDead = judgement.verdict === 'dead';
  return {
    edit: { type: 'update', dropFinalizer: finalizer },
    refusal:
      diagnosis.blockerOf(target, finalizer) ??
      (isDead && judgement.stale
        ? say`The verdict on this finalizer is out of date, because a watch that it rests on is down. Try again once it is live.`
        : undefined),
    confirmation: losesData || (lastCopy && !isDead) ? 'typed' : CONFIRMATIONS[judgement.verdict],
    judgement,
    warnings: {
      [judgement.verdict]: riskOf(judgement, target),
      data: losesData && say`Removing this finalizer can lose data.`,
      lastCopy: !isDead && lastCopy,
    },
    consequences: { cleanUp: skippedCleanUp(judgement), lastCopy: isDead && lastCopy },
  };
}

/** Among many holders, those that nobody has deleted are easy to overlook. */
export function livingAmong(targets: readonly ObjectRecord[]): Sentence[] {
  const living = targets.filter((target) => !isTerminating(target));
  if (targets.length < 2 || living.length === 0) return [];
  return [
    say`This includes ${counted(living.length, 'object')} that nobody has deleted: ${listed(living, 2)}. Such an object stays, and only loses the finalizer.`,
  ];
}
