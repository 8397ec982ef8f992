import { expect, test } from 'vitest';
import type { Forecast } from '@/lib/model/actions/forecast';
import { paintingOf } from './painting';

const [application, claim, volume] = ['application', 'claim', 'volume'].map((uid) => ({ uid }));

function forecast(later: object) {
  const counts = { gone: 0, stuck: 1, uncertain: 0 };
  return { gone: [], stuck: [application], uncertain: [], counts, ...later } as unknown as Forecast;
}

test('what a live controller will delete is painted as going later, not as hanging or staying', () => {
  const afterwards = { gone: [application, claim], goneCount: 2 };
  const onceCleared = { gone: [volume], goneCount: 1 };
  expect(paintingOf('', forecast({ afterwards, onceCleared }))).toMatchObject({
    stuck: [],
    afterwards: [application, claim],
    onceCleared: [volume],
    cut: false,
  });
});

test('a later list that is cut leaves the other cards unpainted', () => {
  expect(paintingOf('', forecast({ afterwards: { gone: [claim], goneCount: 2000 } })).cut).toBe(true);
});
