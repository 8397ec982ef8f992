// What a review says of a runbook as a whole.
import { type Assessment, gather } from '@/lib/actions/assessment';
import type { Prediction } from '@/lib/forecast/forecast';
import { type Goal, isRun } from '@/lib/model/actions/runbook';
import { CLAIM } from '@/lib/model/objects/kinds';
import type { Ref } from '@/lib/model/objects/ref';
import { counted, listed, say, type Sentence } from '@/lib/model/text/sentence';
import { isOfCaller } from './remedies';
import type { DraftStep } from './draft';

export function outlookOf(
  { type }: Goal,
  all: readonly DraftStep[],
  isComplete: boolean,
  { forecast: { counts }, leftBehind }: Prediction,
): Sentence {
  const going = counted(counts.gone, 'object');
  const steps = all.filter(({ state }) => state !== 'left-out');
  const runs = steps.filter(isRun).length;
  const needsPerson = steps.some(({ state }) => state === 'manual');
  if (type === 'uninstall') {
    const leavesTrouble =
      counts.stuck + leftBehind.holders.length > 0 || leftBehind.served.some(({ isNeeded }) => isNeeded);
    if (leavesTrouble && steps.every(({ state, id }) => state !== 'manual' || id === 'itself'))
      return say`Not safely: these steps leave something stuck, or still depending on it. See the warnings.`;
    if (steps.length === 0) return say`Nothing is left to do.`;
    return steps.length === 1 && steps[0]?.id === 'itself'
      ? say`Nothing in sight depends on it, so it can simply be removed. That deletes ${going}.`
      : say`Not straight away: other objects depend on it. Take these ${counted(steps.length, 'step')} in order. They delete ${going}.`;
  }
  if (steps.length === 0 && isComplete)
    return say`Nothing holds it that Kubernetes will not clear by itself.`;
  const held =
    steps.length === 1 ? say`One thing holds it.` : say`${counted(steps.length, 'thing')} hold it.`;
  if (isComplete)
    return say`${held} Clearing ${steps.length === 1 ? 'that' : 'them in this order'} finishes the deletion of ${going}.`;
  if (needsPerson)
    return runs > 0
      ? say`${held} A run clears ${runs}, and ends at the first that needs you.`
      : say`${held} The next move is yours.`;
  if (steps.some(({ state }) => state === 'wait'))
    return say`${held} It goes once the controllers that are alive have finished.`;
  return all.length > steps.length
    ? say`With steps left out, the deletion does not finish.`
    : say`${held} More may surface afterwards, so plan again once these are done.`;
}

/** What its steps warn of, the clean-up that they skip, and the claims that go though no data is known to. */
export function riskWords(
  run: readonly DraftStep[],
  { going }: Prediction,
  overall: Assessment,
  sees: (object: Ref) => boolean,
): { warnings: Sentence[]; consequences: Sentence[] } {
  const skipped = run.flatMap(({ assessed }) => assessed.filter(({ judgement }) => judgement));
  const holders = new Set(skipped.map(({ uid }) => uid)).size;
  const warned = new Set(gather([overall.warnings]).flatMap(({ parts }) => parts.map(({ ref }) => ref?.uid)));
  const claims = [...going.now, ...going.afterwards].filter(
    (record) => record.groupKind === CLAIM && sees(record) && !warned.has(record.uid),
  );
  // A webhook or APIService with no backend serves nobody, so nothing is lost with it.
  const risky = run.filter(({ cause }) => !cause || !isOfCaller(cause));
  const known = skipped.filter(({ judgement }) => judgement?.known?.ifRemoved);
  const byFinalizer = Map.groupBy(known, ({ judgement }) => judgement?.name).values();
  return {
    warnings: [
      ...risky.flatMap((step) => gather(step.assessed.map(({ warnings = {} }) => warnings))),
      ...(claims.length > 0 ? [say`${listed(claims)} ${claims.length === 1 ? 'is' : 'are'} deleted.`] : []),
      ...(holders > 0
        ? [
            say`Clean-up is skipped for ${counted(holders, 'object')}: whatever was made outside the cluster stays.`,
          ]
        : []),
    ],
    consequences: [
      ...[...byFinalizer].flatMap((alike) =>
        gather(alike.map(({ consequences }) => ({ cleanUp: consequences?.cleanUp }))),
      ),
      ...gather(
        run.flatMap(({ assessed }) =>
          assessed.map(({ consequences }) => ({ ...consequences, cleanUp: false as const })),
        ),
      ),
    ],
  };
}
