import { expect, test } from 'vitest';
import type { Cluster } from '@/lib/cluster/cluster';
import { heldBy, recordOf, settled } from '@/lib/diagnosis/testing/world';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { FindingLists } from './finding-lists';

const held = (name: string, finalizer: string, namespace = 'shop') =>
  recordOf('ConfigMap', name, { ...heldBy(`example.com/${finalizer}`), namespace });

function listing(...records: ObjectRecord[]) {
  const { diagnosis, store, clock } = settled(recordOf('Namespace', 'zoo'), ...records);
  clock.now += 600_000;
  const engine = {
    diagnosis,
    isReady: () => true,
    wasReached: () => true,
    connection: { state: 'connected' },
  };
  const lists = new FindingLists(engine as Cluster);
  const ask = (since?: string, namespace?: string[]) => {
    clock.now += 5000;
    return lists.headlines({ since, namespace, limit: 100 }, UNRESTRICTED);
  };
  return { store, ask };
}

test('only the headlines that changed are sent again, and all of them after an unknown revision', async () => {
  const { store, ask } = listing(held('a', 'first'), held('b', 'second'));
  const first = await ask();
  expect(first.places).toEqual([-1, -1]);
  expect(await ask(first.revision)).toMatchObject({ items: [], places: [0, 1], revision: first.revision });
  store.upsert(held('c', 'second'));
  const changed = await ask(first.revision);
  expect(changed.items).toHaveLength(1);
  expect(changed.places.filter((place) => place >= 0)).toHaveLength(1);
  expect((await ask('unknown')).items).toHaveLength(2);
});

test('a headline that is led by an object past those that its finding lists follows that object', async () => {
  const [gone, come] = [held('x', 'hold', 'zoo'), held('y', 'hold', 'zoo')];
  const { store, ask } = listing(...Array.from({ length: 120 }, (_, n) => held(`a${n}`, 'hold')), gone);
  const { revision } = await ask(undefined, ['zoo']);
  store.remove(gone);
  store.upsert(come);
  expect((await ask(revision, ['zoo'])).items.map(({ uid }) => uid)).toEqual([come.uid]);
});
