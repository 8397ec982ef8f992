import { expect, test } from 'vitest';
import { entryOf } from '@/lib/diagnosis/testing/footprints';
import { EPOCH, iso, recordOf, referenceTo, STUCK_AFTER, world } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';

/** The types of the findings a little after these records have arrived in turn. */
function findingsAfter(records: ObjectRecord[], elapsed = 5_000) {
  const { clock, store, diagnosis } = world();
  for (const record of records) store.upsert(record);
  clock.now += elapsed;
  return diagnosis.findings().map(({ finding }) => finding.type);
}

function takingTurns(...managers: string[]) {
  return managers.map((manager) =>
    recordOf('Node', 'n', { managedFields: [entryOf(manager, { status: ['phase'] })] }),
  );
}

test('a status is fought over only if it keeps coming back, and not between parts of Kubernetes', () => {
  expect(findingsAfter(takingTurns('a', 'b', 'a', 'b'))).toEqual(['controller-fight']);
  expect(findingsAfter(takingTurns('plan', 'build', 'deploy', 'verify'))).toEqual([]);
  const flap = ['kubelet', 'kube-controller-manager'];
  expect(findingsAfter(takingTurns(...flap, ...flap))).toEqual([]);
});

test('a Pod of a reinstalled application has an invalid owner only once it overstays', () => {
  const pod = recordOf('Pod', 'web-1', {
    ownerReferences: [referenceTo('ReplicaSet', 'web', { uid: 'earlier' })],
    deletionTimestamp: iso(EPOCH + 30_000),
    deletionGracePeriodSeconds: 30,
  });
  const records = [pod, recordOf('ReplicaSet', 'web')];
  expect(findingsAfter(records, 30_000)).toEqual([]);
  expect(findingsAfter(records, 45_000)).toEqual(['invalid-owner']);
});

test.each([
  ['Project', 'Namespace'],
  ['Namespace', 'Project'],
])('one object that is served as a %s and as a %s is a Namespace, and an owner under both', (...kinds) => {
  const views = kinds.map((kind) => recordOf(kind, 'team', { uid: 'team' }));
  const ownerReferences = kinds.map((kind) => referenceTo(kind, 'team', { uid: 'team' }));
  expect(findingsAfter([...views, recordOf('Secret', 's', { namespace: 'team', ownerReferences })])).toEqual(
    [],
  );
});

const hosts = ['a', 'b'].map((name) => recordOf('Widget', name));

/** A Secret that each of these hosts has made itself an owner of, and that the first wrote `at` that moment. */
function sharedBy(names: string[], at: number) {
  return recordOf('Secret', 'shared', {
    ownerReferences: names.map((name) => referenceTo('Widget', name)),
    managedFields: names.map((name, index) =>
      entryOf(`host-${name}`, { owners: [`Widget/${name}`], at: index === 0 ? at : EPOCH - 1000 }),
    ),
  });
}

test("a write that keeps its own reference and drops another's is a loss", () => {
  const both = sharedBy(['a', 'b'], EPOCH - 1000);
  expect(findingsAfter([...hosts, both, sharedBy(['a'], EPOCH)])).toEqual(['ownership-lost']);
  expect(findingsAfter([...hosts, both, sharedBy(['a'], EPOCH - 1000)])).toEqual([]);
});

test('a reconciler that replaces its own object without the owner has stripped it', () => {
  const replaced = recordOf('Secret', 'shared', { managedFields: [entryOf('host-a', { at: EPOCH })] });
  expect(findingsAfter([...hosts, sharedBy(['a'], EPOCH - 1000), replaced])).toEqual(['ownership-lost']);
});

test('a StatefulSet that now retains its claims has released them', () => {
  const owned = { ownerReferences: [referenceTo('StatefulSet', 'db')] };
  const claims = [owned, {}].map((metadata) => recordOf('PersistentVolumeClaim', 'data-db-0', metadata));
  expect(findingsAfter([recordOf('StatefulSet', 'db'), ...claims])).toEqual([]);
});

test("the collector's finalizer is alive until the collector is overdue", () => {
  const { clock, store, diagnosis } = world();
  const metadata = { deletionTimestamp: iso(EPOCH), finalizers: ['foregroundDeletion'] };
  const owners = ['childless', 'parent'].map((name) => recordOf('ConfigMap', name, metadata));
  const child = recordOf('Secret', 'child', { ownerReferences: [referenceTo('ConfigMap', 'parent')] });
  for (const record of [...owners, child]) store.upsert(record);
  const verdicts = () => owners.map(({ uid }) => diagnosis.detail(uid)?.finalizers[0]?.verdict);
  expect(verdicts()).toEqual(['alive', 'alive']);
  clock.now += STUCK_AFTER;
  expect(verdicts()).toEqual(['unknown', 'unknown']);
});

test.each([
  ['Pod', 'batch.kubernetes.io/job-tracking', 'alive'],
  ['PersistentVolumeClaim', 'kubernetes.io/pvc-protection', 'alive'],
  ['ConfigMap', 'kubernetes.io/pvc-protection', 'unknown'],
  ['Namespace', 'kubernetes', 'unknown'],
])('a %s that nothing but %s holds starts %s, and is not alive once stuck', (kind, finalizer, atFirst) => {
  const { clock, store, diagnosis } = world();
  const held = recordOf(
    kind,
    'held',
    { deletionTimestamp: iso(EPOCH), finalizers: [finalizer] },
    { spec: {} },
  );
  store.upsert(held);
  expect(diagnosis.judge(held, finalizer).verdict).toBe(atFirst);
  clock.now += STUCK_AFTER;
  expect(diagnosis.detail(held.uid)).toMatchObject({
    finalizers: [{ verdict: 'unknown' }],
    deletion: { state: 'stuck', causes: [{ finalizer, verdict: 'unknown' }] },
  });
});

test('a dependent that a dead webhook keeps is reported while the collector may be backing off', () => {
  const { clock, store, diagnosis } = world();
  const rules = [{ apiGroups: [''], apiVersions: ['v1'], resources: ['secrets'], operations: ['DELETE'] }];
  const clientConfig = { service: { namespace: 'shop', name: 'absent' } };
  const webhooks = [{ name: 'guard.example.com', failurePolicy: 'Fail', clientConfig, rules }];
  const unrelated = recordOf('ValidatingWebhookConfiguration', 'unrelated');
  store.upsert(unrelated);
  store.remove(unrelated);
  store.upsert(recordOf('ValidatingWebhookConfiguration', 'guard', {}, { webhooks }));
  store.upsert(recordOf('Secret', 'child', { ownerReferences: [referenceTo('ConfigMap', 'absent')] }));
  clock.now += STUCK_AFTER;
  expect(diagnosis.findings()[0]?.finding.summary).toContain('guard.example.com');
});
