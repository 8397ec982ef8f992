import { expect, test } from 'vitest';
import { RateLimit } from './rate-limit';

test('a client gets a burst and then the rate, at no cost to another', () => {
  const limit = new RateLimit(10);
  const admitted = (client: string, now: number) =>
    Array.from({ length: 100 }).filter(() => limit.admits(client, now)).length;
  expect([admitted('a', 0), admitted('a', 1000), admitted('b', 1000), admitted('a', 60_000)]).toEqual([
    50, 10, 50, 50,
  ]);
});
