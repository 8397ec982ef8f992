import { expect, test } from '../fixtures';
import { keyOf, loadCorpus } from './corpus';
import { readCorpus, type Reading } from './readings';

const isRight = ({ judgement, truth }: Reading) => judgement.verdict === truth;

function lineOf({ of, state, isFresh, hasCatalogue, judgement }: Reading): string {
  const how = `${state}${isFresh ? ' fresh' : ''}${hasCatalogue ? '' : ' without the catalogue'}`;
  return `${of}, ${how}: ${judgement.verdict}. ${judgement.evidence.map(({ summary }) => summary).join(' ')}`;
}

test('verdicts on the installs of real operators, healthy and broken', async ({ startCluster }) => {
  test.setTimeout(480_000);
  const { readings, left } = await readCorpus(await startCluster(), loadCorpus());
  const where = (holds: (reading: Reading) => boolean) => [...new Set(readings.filter(holds).map(lineOf))];
  const falsely = (verdict: string) => (one: Reading) => one.judgement.verdict === verdict && !isRight(one);
  const namesAnother = ({ judgement: { controller }, controller: own }: Reading) =>
    !controller || keyOf(controller.object) !== own;
  const shareRight = (hasCatalogue: boolean, isFresh: boolean) => {
    const broken = readings.filter(
      (one) => !one.isBystander && one.hasCatalogue === hasCatalogue && one.isFresh === isFresh,
    );
    const right = broken.filter(isRight).length;
    console.log(
      `${hasCatalogue ? 'With' : 'Without'} the catalogue${isFresh ? ', read afresh' : ''}: ${right} of ${broken.length} right`,
    );
    return right / broken.length;
  };
  await test.info().attach('not right', { body: where((one) => !isRight(one)).join('\n') });

  expect.soft(where(falsely('dead'))).toEqual([]);
  expect.soft(where(falsely('alive'))).toEqual([]);
  expect
    .soft(where((one) => one.hasCatalogue && one.isBystander && (!isRight(one) || namesAnother(one))))
    .toEqual([]);
  const leftIn = (state: string) =>
    new Set(left.flatMap((one) => (one.state === state ? `${one.object.kind} ${keyOf(one.object)}` : [])));
  console.log(
    `Leftovers: ${[...'ABCDE'].map((state) => `${leftIn(state).size} in state ${state}`).join(', ')}`,
  );
  expect
    .soft(left.filter(({ state, isOfWholeInstall }) => isOfWholeInstall || 'BC'.includes(state)))
    .toEqual([]);
  expect.soft(leftIn('D').size).toBeGreaterThan(0);
  expect
    .soft(
      where(
        ({ isFresh, judgement, afterCleanUp }) =>
          isFresh && judgement.verdict === 'dead' && afterCleanUp !== 'dead',
      ),
    )
    .toEqual([]);
  expect.soft(where(({ truth, afterCleanUp }) => afterCleanUp === 'dead' && truth !== 'dead')).toEqual([]);
  expect.soft(shareRight(true, false)).toBeGreaterThanOrEqual(0.95);
  expect.soft(shareRight(false, false)).toBeGreaterThanOrEqual(0.8);
  expect.soft(shareRight(true, true)).toBeGreaterThanOrEqual(0.8);
  expect.soft(shareRight(false, true)).toBeGreaterThanOrEqual(0.6);
});
