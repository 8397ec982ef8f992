import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { iso, recordOf, referenceTo } from '@/lib/diagnosis/testing/world';
import { GraphView } from '@/lib/graph/view';
import { finalizersOf, type ObjectRecord } from '@/lib/model/objects/record';
import { recorded } from './testing/recorded';

const stateOf = (record: ObjectRecord) =>
  [
    record.uid,
    record.name,
    JSON.stringify(record.owners),
    finalizersOf(record),
    record.deletedAt !== undefined,
  ].join(' ');

/** By every way of reading it, so that no index of the overlay can be wrong alone. */
function pictureOf(graph: GraphView) {
  const all = [...graph.everything()];
  return {
    all: all.map(stateOf).sort(),
    count: [graph.objectCount, [...graph.census()].reduce((sum, { count }) => sum + count, 0)],
    inShop: graph.inNamespace('shop').map(stateOf).sort(),
    named: all.map((one) => stateOf(graph.named(one.groupKind, one.namespace, one.name)!)).sort(),
    dependents: all.flatMap(({ uid }) => graph.dependents(uid).map((one) => `${uid} ${one.uid}`)).sort(),
  };
}

const step = fc.record({
  does: fc.constantFrom('own', 'own', 'hold', 'terminate', 'remove', 'restart'),
  name: fc.nat(4),
  other: fc.nat(4),
  flag: fc.boolean(),
});

test('the graph at any earlier moment is as it was then, across restarts', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 40 }), async (steps) => {
    const state = recorded();
    const live = new GraphView(state.store, state.store.records);
    const find = (index: number) => live.named('Secret', 'shop', `s${index}`);
    const pictures = [];
    for (const [index, { does, name, other, flag }] of steps.entries()) {
      const [record, owner] = [find(name), find(other)];
      state.clock.now += 2000;
      if (does === 'restart') await state.restart();
      else if (!record)
        state.put(
          recordOf('Secret', `s${name}`, { uid: `u${index}`, creationTimestamp: iso(state.clock.now) }),
        );
      else if (does === 'remove') state.remove(record);
      else if (does === 'hold') state.put({ ...record, finalizers: flag ? [`example.com/${other}`] : [] });
      else if (does === 'terminate' && !record.deletedAt) state.terminate(record, 'example.com/hold');
      else {
        const owners = owner ? [referenceTo('Secret', owner.name, { uid: owner.uid, controller: flag })] : [];
        state.put({ ...record, owners: recordOf('Secret', '', { ownerReferences: owners }).owners });
      }
      pictures.push({ at: state.clock.now + 1000, picture: pictureOf(live) });
    }
    state.clock.now += 2000;
    for (const { at, picture } of pictures)
      for (const namespace of [undefined, 'shop'])
        expect(pictureOf((await state.at(at, namespace)).graph)).toEqual(picture);
  });
  await fc.assert(property, { seed: 17, numRuns: 15 });
}, 60_000);

test('the past gives no verdict, no fix and no finding, and marks what has become of each object', async () => {
  const held = recordOf('Widget', 'held', { finalizers: ['example.com/cleanup'] });
  const secret = recordOf('Secret', 'creds', { ownerReferences: [referenceTo('Widget', 'held')] });
  const state = recorded(held, secret);
  const then = (state.clock.now += 1000);
  state.put({ ...held, finalizers: [] });
  state.remove(secret);
  const past = await state.at(then, 'shop');
  expect(past.detail(held.uid)).toMatchObject({
    since: 'changed',
    finalizers: [{ name: 'example.com/cleanup', verdict: 'unknown' }],
    dependents: [{ name: 'creds' }],
    past: { at: iso(then), doubts: [] },
  });
  expect(past.detail(secret.uid)).toMatchObject({ since: 'gone', owners: [{ state: 'valid', fixes: [] }] });
  expect(past.findings()).toEqual([]);
});

test('a moment beyond the history is refused, and one before a gap is doubted', async () => {
  const state = recorded();
  const start = state.clock.now;
  state.clock.now += 60_000;
  await state.restart(60_000);
  await expect(state.at(start - 60_000)).rejects.toMatchObject({ status: 404 });
  await expect(state.at(start + 600_000)).rejects.toMatchObject({ status: 400 });
  expect((await state.at(start + 1000)).past.doubts).toEqual([expect.stringContaining('1 gap after')]);
  expect((await state.at(start + 90_000)).past.doubts).toEqual([
    expect.stringContaining('Nothing was watching'),
  ]);
});
