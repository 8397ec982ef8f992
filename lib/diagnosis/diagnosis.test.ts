import { expect, test } from 'vitest';
import { diagnosisConfigSchema } from '@/lib/model/diagnosis/config';
import { entryOf } from './testing/footprints';
import { EPOCH, iso, recordOf, referenceTo, STUCK_AFTER, world } from './testing/world';

const deleted = { deletionTimestamp: iso(EPOCH) };
const hourLater = EPOCH + 3_600_000;

function verdictOn({ store, diagnosis }: ReturnType<typeof world>, finalizer: string) {
  const record = recordOf('ConfigMap', 'held', { finalizers: [finalizer] });
  store.upsert(record);
  return diagnosis.judge(record, finalizer).verdict;
}

test('a deletion is stuck after 10 s if it cannot clear by itself, and otherwise after --stuck-after', () => {
  const { clock, store, diagnosis } = world();
  store.upsert(recordOf('ConfigMap', 'slow', { ...deleted, finalizers: ['example.com/cleanup'] }));
  store.upsert(
    recordOf('ConfigMap', 'hopeless', { ...deleted, finalizers: ['workload.kcp.io/syncer-gone'] }),
  );
  const statesAt = (elapsed: number) => {
    clock.now = EPOCH + elapsed;
    return ['hopeless', 'slow'].map((name) => diagnosis.deletionState(`ConfigMap/${name}`));
  };
  expect([9_999, 10_000, STUCK_AFTER].map(statesAt)).toEqual([
    ['deleting', 'deleting'],
    ['stuck', 'deleting'],
    ['stuck', 'stuck'],
  ]);
});

test('a chain deeper than the stack is one finding', () => {
  const { clock, store, diagnosis } = world();
  const depth = 12_000;
  for (let level = 0; level < depth; level++) {
    const ownerReferences = level > 0 ? [referenceTo('ConfigMap', `c${level - 1}`)] : [];
    const finalizers = [level < depth - 1 ? 'foregroundDeletion' : 'example.com/cleanup'];
    store.upsert(recordOf('ConfigMap', `c${level}`, { ...deleted, ownerReferences, finalizers }));
  }
  clock.now = hourLater;
  expect(diagnosis.findings().map(({ finding }) => [finding.objectCount, finding.summary])).toEqual([
    [
      depth,
      'ConfigMap c0 waits for ConfigMap c1, which waits for 11997 more in turn, which waits for ConfigMap c11999, ' +
        'which is held by example.com/cleanup, whose controller could not be identified.',
    ],
  ]);
});

test('an event that touches no trouble leaves the findings the very same', () => {
  const { clock, store, diagnosis } = world();
  store.upsert(recordOf('ConfigMap', 'held', { ...deleted, finalizers: ['example.com/cleanup'] }));
  clock.now = hourLater;
  const before = diagnosis.findings();
  store.upsert(recordOf('Secret', 'unrelated'));
  expect(before).toHaveLength(1);
  expect(diagnosis.findings()).toBe(before);
});

test('a kind that is not live hides no owner and proves no target gone', () => {
  const state = world();
  const { clock, store, diagnosis } = state;
  store.upsert(recordOf('Secret', 'child', { ownerReferences: [referenceTo('Widget', 'absent')] }));
  for (const groupKind of ['Widget.example.com', 'SyncTarget.workload.kcp.io'])
    store.setCoverage({ groupKind, state: 'stale' });
  clock.now = hourLater;
  expect(verdictOn(state, 'workload.kcp.io/syncer-gone')).toBe('unknown');
  expect(diagnosis.detail('Secret/child')?.owners[0]?.state).toBe('unknown');
  expect(diagnosis.findings()).toEqual([]);
});

test("kcp's hashed names resolve to their SyncTarget in both forms", () => {
  const state = world();
  state.store.upsert(
    recordOf('SyncTarget', 'us-west1', { annotations: { 'kcp.io/cluster': 'root:org:ws' } }),
  );
  const keys = [
    '2gzO8uuQmIoZ2FE95zoOPKtrtGGXzzjAvtl6q5',
    '6ohB8yeXhwqTQVuBzJRgqcRJTpRjX7yTZu5g5g',
    'bqxBBZ8ctzxfjIBIYWicv8uP93YLzDe9UAQN5z',
  ];
  const verdicts = () => keys.map((key) => verdictOn(state, `workload.kcp.io/syncer-${key}`));
  expect(verdicts()).toEqual(['unknown', 'unknown', 'dead']);
  state.store.upsert(recordOf('SyncTarget', 'of-unknown-workspace'));
  expect(verdicts()).toEqual(['unknown', 'unknown', 'unknown']);
});

test("Ownerscope's own writes are neither a loss nor a controller acting", () => {
  const state = world();
  const { clock, store, diagnosis } = state;
  const owned = { ownerReferences: [referenceTo('Widget', 'owner')] };
  const finalizers = ['example.com/cleanup'];
  const managedFields = [entryOf('keeper', { at: EPOCH, finalizers })];
  const leaving = recordOf('ConfigMap', 'leaving', {
    deletionTimestamp: iso(EPOCH - 9000),
    finalizers,
    managedFields,
  });
  for (const record of [recordOf('Widget', 'owner'), recordOf('Secret', 'child', owned), leaving])
    store.upsert(record);
  store.upsert(recordOf('Secret', 'child'));
  store.remove(leaving);
  clock.now += 5_000;
  const answers = () => [
    diagnosis.findings().map(({ finding }) => finding.type),
    verdictOn(state, 'example.com/cleanup'),
  ];
  expect(answers()).toEqual([['ownership-lost'], 'alive']);
  store.history.noteOwnWrite({ uid: 'Secret/child', at: EPOCH, ownerUid: 'Widget/owner' });
  store.history.noteOwnWrite({ uid: leaving.uid, at: EPOCH, finalizer: 'example.com/cleanup' });
  expect(answers()).toEqual([[], 'unknown']);
});

test('the timeline credits Ownerscope with its own removal, and with nothing that others did around it', () => {
  const { clock, store, diagnosis } = world();
  const finalizer = 'example.com/cleanup';
  const setLater = (finalizers: string[]) => {
    clock.now += 10_000;
    store.upsert(recordOf('Widget', 'w', { finalizers }));
  };
  for (const finalizers of [[], [finalizer], [], [finalizer]]) setLater(finalizers);
  store.history.noteOwnWrite({ uid: 'Widget/w', at: clock.now + 9_000, finalizer });
  for (const finalizers of [[], [finalizer], []]) setLater(finalizers);
  const { timeline } = diagnosis.detail('Widget/w')!;
  expect(timeline.slice(1).map(({ summary }) => summary.replace(`${finalizer} `, ''))).toEqual([
    'added',
    'removed',
    'added',
    'removed through Ownerscope',
    'added',
    'removed',
  ]);
});

test("a user's catalogue entry resolves a target, and ignore rules hide findings", () => {
  const finalizers = [{ name: 'example.com/node-*', target: { kinds: ['Node'] } }];
  const namesFound = (ignore: object[]) => {
    const { store, diagnosis } = world(diagnosisConfigSchema.parse({ finalizers, ignore }));
    store.upsert(recordOf('Node', 'here'));
    for (const [name, node] of [
      ['a', 'here'],
      ['b', 'gone'],
      ['test-c', 'gone'],
    ] as const) {
      store.upsert(recordOf('ConfigMap', name, { finalizers: [`example.com/node-${node}`] }));
    }
    return diagnosis.findings().flatMap(({ finding }) => finding.objects.map(({ name }) => name));
  };
  expect(namesFound([])).toEqual(['b', 'test-c']);
  expect(namesFound([{ kind: 'ConfigMap', name: 'test-*' }, { type: 'orphan' }])).toEqual(['b']);
  expect(namesFound([{ finalizer: 'example.com/*', namespace: 'shop' }])).toEqual([]);
});

test('a Lease that is still renewed, by a clock that is far behind, is held', () => {
  const state = world();
  const managedFields = [{ manager: 'operator', time: iso(EPOCH), fieldsV1: {} }];
  const spec = { holderIdentity: 'operator-5f7b9c6d4-m2x8q_1', renewTime: iso(EPOCH - 3_600_000) };
  state.store.upsert(recordOf('Lease', '4c28796a.example.com', { managedFields }, { spec }));
  expect(verdictOn(state, 'example.com/cleanup')).toBe('alive');
  state.clock.now += STUCK_AFTER;
  expect(verdictOn(state, 'example.com/cleanup')).toBe('dead');
});

test('a namespace with two causes does not join their troubles into one finding', () => {
  const { clock, store, diagnosis } = world();
  const elsewhere = { ...deleted, namespace: 'other' };
  store.upsert(recordOf('Namespace', 'other', {}, { spec: {} }));
  store.upsert(recordOf('Namespace', 'shop', deleted, { spec: { finalizers: ['kubernetes'] } }));
  for (const name of ['a', 'b']) {
    store.upsert(recordOf('Secret', name, { ...deleted, finalizers: [`example.com/${name}`] }));
    store.upsert(recordOf('ConfigMap', name, { ...elsewhere, finalizers: [`example.com/${name}`] }));
  }
  clock.now = hourLater;
  expect(diagnosis.findings().map(({ affected }) => affected.map(({ uid }) => uid))).toEqual([
    ['ConfigMap/a', 'Namespace/shop', 'Secret/a', 'Secret/b'],
    ['ConfigMap/b'],
  ]);
});
