import { expect, test } from 'vitest';
import { GraphStore } from '@/lib/graph/store';
import { project } from '@/lib/kube/project/project';
import { tierOf } from './change-tier';

const DELETED = { deletionTimestamp: '2026-01-01T00:00:00Z' };
const OWNED = { ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name: 'owner', uid: 'owner' }] };
let version = 0;

function pod(name: string, metadata: object = {}) {
  const identity = { name, uid: name, namespace: 'shop', resourceVersion: String(++version) };
  return project({ metadata: { ...identity, ...metadata } }, { apiVersion: 'v1', kind: 'Pod' });
}

function tiersOf(act: (store: GraphStore) => void) {
  const store = new GraphStore(Date.now);
  const tiers: unknown[] = [];
  store.history.subscribe((change) => tiers.push(tierOf(change, store)));
  act(store);
  return tiers;
}

function live(store: GraphStore, name: string, metadata: object): void {
  store.upsert(pod(name, metadata));
  store.upsert(pod(name, { ...metadata, ...DELETED }));
  store.remove(pod(name, { ...metadata, ...DELETED }));
}

test('the plain deletion of an object that nothing holds and nothing depends on is not stored', () => {
  expect(tiersOf((store) => live(store, 'leaf', OWNED))).toEqual([undefined, undefined]);
});

test('a deletion with a finalizer or with dependents is stored', () => {
  expect(tiersOf((store) => live(store, 'held', { finalizers: ['example.com/a'] }))).toEqual([
    'timeline',
    'timeline',
  ]);
  const ofOwner = tiersOf((store) => {
    store.upsert(pod('leaf', OWNED));
    live(store, 'owner', {});
  });
  expect(ofOwner).toEqual(['timeline', 'timeline']);
});

test('a stripped owner is evidence, and dropping out of a list is not stored', () => {
  const tiers = tiersOf((store) => {
    store.upsert(pod('leaf', OWNED));
    store.upsert(pod('leaf'));
    store.retain('Pod', undefined, new Set());
  });
  expect(tiers).toEqual(['evidence', undefined]);
});
