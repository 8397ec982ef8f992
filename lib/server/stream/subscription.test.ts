import { expect, test, vi } from 'vitest';
import type { Latest } from './feed';
import { Subscription } from './subscription';

function open(lastEventId = '') {
  const latest = { status: { name: 'local' }, findings: 'f0', focus: 'c0', objects: 'o0' } as Latest;
  const feed = { latest, listeners: new Set<() => void>() };
  const onEnd = vi.fn();
  const subscription = new Subscription(feed, lastEventId, onEnd);
  const chunks = subscription.body.getReader();
  return {
    feed,
    subscription,
    onEnd,
    chunks,
    next: async () => new TextDecoder().decode((await chunks.read()).value),
    change(changes: Partial<Latest>) {
      feed.latest = { ...feed.latest, ...changes };
      for (const listener of feed.listeners) listener();
    },
  };
}

const namesIn = (text: string) => [...text.matchAll(/^event: (.*)/gm)].map(([, name]) => name);

test('a resumed stream gets the status and only what it missed', async () => {
  const { next } = open('f0.older.o0');
  await next();
  expect(namesIn(await next())).toEqual(['status', 'focus']);
});

test('a client that stops reading has nothing piled up, and then gets the newest state', async () => {
  const { next, change } = open();
  await next();
  for (let revision = 1; revision <= 10_000; revision++) {
    change({ findings: `f${revision}` });
    await Promise.resolve();
  }
  expect(namesIn(await next())).toEqual(['status', 'findings', 'focus', 'objects']);
  expect(await next()).toBe('id: f10000.c0.o0\nevent: findings\ndata: {"revision":"f10000"}\n\n');
});

test('it lets go of the feed once, whichever side ends it', async () => {
  const { feed, subscription, chunks, onEnd } = open();
  await chunks.cancel();
  subscription.end();
  expect(feed.listeners.size).toBe(0);
  expect(onEnd).toHaveBeenCalledOnce();
});
