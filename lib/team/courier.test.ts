import { expect, test } from 'vitest';
import type { Notice } from '@/lib/model/history/sighting';
import { deliver, GIVE_UP_AFTER_MS } from './courier';
import { held, KEY, team } from './testing/replicas';
import type { Webhook } from './webhook';

function receiving(refusal?: Awaited<ReturnType<Webhook>>) {
  const { storage, ...rest } = team();
  const sizes: number[] = [];
  const post: Webhook = (message) => {
    sizes.push((message as Notice[]).length);
    return Promise.resolve(refusal);
  };
  return { ...rest, sizes, look: () => deliver(storage.outbox(KEY), post, (notices) => notices) };
}

test('a storm that lasts many seconds is one message, from one of two replicas', async () => {
  const { replica, pass, look, sizes } = receiving();
  const one = replica([]);
  for (let second = 0; second < 40; second++) {
    if (second < 20) one.store.upsert(held(`item-${second}`));
    await one.round();
    await Promise.all([look(), look()]);
    pass(1000);
  }
  expect(sizes).toEqual([20]);
});

test('a receiver that is down is tried less and less often, and given up after an hour', async () => {
  const { replica, pass, look, sizes } = receiving({ why: 'It is down.', retryAfter: 0 });
  await replica([held('a')]).round();
  const outcomes = [];
  for (let waited = 0; waited < 2 * GIVE_UP_AFTER_MS; waited += 20_000) {
    outcomes.push((await look())?.outcome);
    pass(20_000);
  }
  expect(outcomes.filter(Boolean)).toEqual([...sizes.slice(1).map(() => 'failed'), 'dropped']);
  expect(sizes.length).toBeGreaterThan(10);
  expect(sizes.length).toBeLessThan(25);
});

test('a receiver that asks for a rest gets it', async () => {
  const { replica, pass, look, sizes } = receiving({ why: 'Too many.', retryAfter: 30_000 });
  await replica([held('a')]).round();
  for (const rest of [5000, 29_000]) {
    pass(rest);
    await look();
  }
  expect(sizes).toHaveLength(1);
});
