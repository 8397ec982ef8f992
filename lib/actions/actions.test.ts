import { describe, expect, test } from 'vitest';
import { diagnosisConfigSchema } from '@/lib/model/diagnosis/config';
import { EPOCH, iso, recordOf, referenceTo, world } from '@/lib/diagnosis/testing/world';
import type { Action } from '@/lib/model/actions/action';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { fullViewer } from '@/lib/server/viewers';
import { Actions } from './actions';

const VIEWER = fullViewer({ admin: true });
/** Its SyncTarget does not exist. */
const DEAD = 'workload.kcp.io/syncer-east';
const FLAGS = { controller: true, blockOwnerDeletion: true };

const SNAPSHOTS = {
  name: 'example.com/snapshot-*',
  project: 'Snapshots',
  risk: 'data-loss',
  target: { kinds: ['SyncTarget.workload.kcp.io'] },
};

function actionsOn(...records: ObjectRecord[]) {
  const { store, rehearsed, diagnosis } = world(diagnosisConfigSchema.parse({ finalizers: [SNAPSHOTS] }));
  for (const record of records) store.upsert(record);
  const actions = new Actions({
    engine: { store, rehearsed, diagnosis, settled: async () => {} },
    readOnly: false,
  });
  return { actions, graph: diagnosis.graph, plan: (action: Action) => actions.plan(action, VIEWER) };
}

function held(name: string, finalizer: string) {
  return recordOf('ConfigMap', name, { finalizers: [finalizer], deletionTimestamp: iso(EPOCH - 3_600_000) });
}

function removal(finalizer: string, ...names: string[]): Action {
  return { type: 'remove-finalizer', uids: names.map((name) => `ConfigMap/${name}`), finalizer };
}

describe('the confirmation', () => {
  test('is none for one dead finalizer, and a click for several or for an unknown one', async () => {
    const { plan } = actionsOn(held('a', DEAD), held('b', DEAD), held('c', 'example.com/hold'));
    expect(await plan(removal(DEAD, 'a'))).toMatchObject({
      allowed: true,
      confirmation: 'none',
      warnings: [],
    });
    expect(await plan(removal(DEAD, 'a', 'b'))).toMatchObject({ confirmation: 'click', targetCount: 2 });
    expect(await plan(removal('example.com/hold', 'c'))).toMatchObject({ confirmation: 'click' });
  });

  test('is typed for a finalizer that guards data, even a dead one', async () => {
    const finalizer = 'example.com/snapshot-east';
    expect(await actionsOn(held('a', finalizer)).plan(removal(finalizer, 'a'))).toMatchObject({
      confirmation: 'typed',
      phrase: 'a',
      warnings: ['Removing this finalizer can lose data.'],
    });
  });
});

describe('an adoption', () => {
  test('warns that a full ReplicaSet deletes a Pod, and cannot tell which', async () => {
    const labels = { app: 'web' };
    const { plan } = actionsOn(
      recordOf('ReplicaSet', 'web', {}, { spec: { replicas: 1, selector: { matchLabels: labels } } }),
      recordOf('Pod', 'serving', { labels, ownerReferences: [referenceTo('ReplicaSet', 'web', FLAGS)] }),
      recordOf('Pod', 'stray', { labels }),
    );
    expect(
      await plan({ type: 'adopt', uids: ['Pod/stray'], ownerUid: 'ReplicaSet/web', ...FLAGS }),
    ).toMatchObject({
      allowed: true,
      confirmation: 'click',
      warnings: [expect.stringContaining('will delete 1 Pod')],
      forecast: { gone: [], uncertain: [{ name: 'stray' }, { name: 'serving' }] },
    });
  });

  test("warns that a claim's data is tied to its owner", async () => {
    const { plan } = actionsOn(recordOf('PersistentVolumeClaim', 'data'), recordOf('Widget', 'db'));
    const action: Action = {
      type: 'adopt',
      uids: ['PersistentVolumeClaim/data'],
      ownerUid: 'Widget/db',
      ...FLAGS,
    };
    expect(await plan(action)).toMatchObject({
      confirmation: 'click',
      warnings: [expect.stringContaining('The data of')],
    });
  });

  test('by an owner that the viewer may not see is answered as if there were none', async () => {
    const action: Action = { type: 'adopt', uids: ['ConfigMap/a'], ownerUid: 'Secret/key', ...FLAGS };
    const viewer = { ...VIEWER, sees: ({ kind }: { kind: string }) => kind !== 'Secret' };
    const hidden = await actionsOn(recordOf('ConfigMap', 'a'), recordOf('Secret', 'key')).actions.plan(
      action,
      viewer,
    );
    expect(hidden.allowed).toBe(false);
    expect(hidden).toEqual(await actionsOn(recordOf('ConfigMap', 'a')).actions.plan(action, viewer));
  });
});

test('rehearsals build on each other, leave no history, and are all taken back by a reset', async () => {
  const child = recordOf('ConfigMap', 'child', {
    finalizers: [DEAD],
    ownerReferences: [referenceTo('ConfigMap', 'a')],
  });
  const { actions, graph, plan } = actionsOn(held('a', DEAD), child);
  const before = new Set(graph.everything());
  const rehearse = async (action: Action) =>
    actions.perform({ action, digest: (await plan(action)).digest }, VIEWER);

  await rehearse(removal(DEAD, 'a'));
  expect(graph.object(child.uid)?.deletedAt).toBe(EPOCH);
  expect(await rehearse(removal(DEAD, 'child'))).toMatchObject([
    { message: expect.stringContaining('Rehearsed') },
  ]);
  expect([graph.object(child.uid), graph.history(child.uid)]).toEqual([undefined, []]);

  actions.resetRehearsal();
  expect(new Set(graph.everything())).toEqual(before);
  expect(actions.rehearsed()).toEqual([]);
});

describe('deleting what is in use', () => {
  const spec = { volumes: [{ secret: { secretName: 'creds' } }] };
  const ofWidget = { ownerReferences: [referenceTo('Widget', 'a')] };
  const warningsOn = async (uid: string, ...records: ObjectRecord[]) => {
    const { plan } = actionsOn(recordOf('Widget', 'a'), recordOf('Secret', 'creds', ofWidget), ...records);
    return (await plan({ type: 'delete', uids: [uid], propagation: 'Background' })).warnings.join(' ');
  };

  test('names the users, also where it goes with its owner', async () => {
    const pods = ['a', 'b', 'c'].map((name) => recordOf('Pod', name, {}, { spec }));
    for (const uid of ['Secret/creds', 'Widget/a'])
      expect(await warningsOn(uid, ...pods)).toContain('Secret creds is in use by Pod a, Pod b and Pod c.');
  });

  test('says nothing of users that go too, or have finished', async () => {
    const finished = recordOf('Pod', 'b', {}, { spec, status: { phase: 'Succeeded' } });
    expect(await warningsOn('Widget/a', recordOf('Pod', 'a', ofWidget, { spec }), finished)).toBe('');
  });

  test('says so where the Pods could not be read', async () => {
    expect(await warningsOn('Secret/creds', recordOf('Pod', 'a'))).toContain('not known whether one uses');
  });
});
