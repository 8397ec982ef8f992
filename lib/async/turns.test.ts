import { expect, test } from 'vitest';
import { Turns } from './turns';

test('the event loop goes round between callers that arrive together', async () => {
  const turns = new Turns();
  const order: string[] = [];
  await Promise.all(
    ['first', 'second'].map(async (name) => {
      await turns.take();
      order.push(name);
      setImmediate(() => order.push(`after ${name}`));
    }),
  );
  expect(order).toEqual(['first', 'after first', 'second']);
});

test('a hold keeps the queue waiting, and lets it go on even when its work fails', async () => {
  const turns = new Turns();
  const order: string[] = [];
  const held = turns.hold(async () => {
    await new Promise((resolve) => setTimeout(resolve, 5));
    order.push('held');
    throw new Error('failed');
  });
  const next = turns.take().then(() => order.push('next'));
  await expect(held).rejects.toThrow('failed');
  await next;
  expect(order).toEqual(['held', 'next']);
});
