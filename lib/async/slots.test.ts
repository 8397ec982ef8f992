import { setImmediate as turn } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { slots } from './slots';

afterEach(() => vi.useRealTimers());

test('work waits for a slot, which a result, a failure or the end of patience frees', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const inSlot = slots(1, 500);
  const works = Array.from({ length: 4 }, () => Promise.withResolvers<string>());
  let begun = 0;
  const results = Promise.allSettled(works.map(({ promise }) => inSlot(() => (begun++, promise))));
  const counts = [];
  for (const step of [
    () => undefined,
    () => works[0].resolve('quick'),
    () => works[1].reject('refused'),
    () => vi.advanceTimersByTime(499),
    () => vi.advanceTimersByTime(1),
  ]) {
    step();
    await turn();
    counts.push(begun);
  }
  expect(counts).toEqual([1, 2, 3, 3, 4]);
  works[3].resolve('last');
  works[2].reject('slow');
  expect((await results).map((one) => one.value ?? `${one.reason}!`)).toEqual([
    'quick',
    'refused!',
    'slow!',
    'last',
  ]);
});
