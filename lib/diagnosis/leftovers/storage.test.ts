import { expect, test } from 'vitest';
import { causeOn, foundBy } from '@/lib/diagnosis/testing/leftovers';
import { EPOCH, iso, recordOf, referenceTo, settled, STUCK_AFTER } from '@/lib/diagnosis/testing/world';
import { changeSchema } from '@/lib/model/history/change';
import { totalSize } from '@/lib/model/objects/quantity';
import type { ObjectRecord } from '@/lib/model/objects/record';

const volume = (name: string, phase: string, storage: string, policy = 'Retain', metadata: object = {}) =>
  recordOf('PersistentVolume', name, metadata, {
    spec: {
      capacity: { storage },
      persistentVolumeReclaimPolicy: policy,
      claimRef: { namespace: 'shop', name },
    },
    status: { phase },
  });
const claim = (name: string, metadata: object = {}) =>
  recordOf('PersistentVolumeClaim', name, metadata, {
    spec: { resources: { requests: { storage: '10Gi' } } },
  });
const set = (name: string, template: string, metadata: object = {}) =>
  recordOf('StatefulSet', name, metadata, {
    spec: { volumeClaimTemplates: [{ metadata: { name: template } }] },
  });
const titles = ({ diagnosis }: ReturnType<typeof settled>) =>
  diagnosis.findings().map(({ finding }) => finding.title.summary);

function afterDeleting(gone: ObjectRecord, ...others: ObjectRecord[]) {
  const state = settled(gone, ...others);
  state.store.remove(gone);
  state.clock.now += STUCK_AFTER;
  return state;
}

test('Released volumes are one finding for the namespace of their claims, with their size', () => {
  const state = settled(
    volume('a', 'Released', '1Ti'),
    volume('b', 'Released', '512Gi'),
    volume('c', 'Bound', '1Gi'),
    volume('d', 'Available', '1Gi'),
  );
  expect(titles(state)).toEqual(['2 PersistentVolumes of claims in shop (1.5Ti)']);
  expect(causeOn(state, 'PersistentVolume/b').summary).toContain('512Gi');
});

test('a volume that is to be deleted is a leftover only once that is overdue', () => {
  const state = settled(volume('a', 'Released', '1Gi', 'Delete', { creationTimestamp: iso(EPOCH + 5000) }));
  expect(foundBy(state)).toEqual([]);
  state.clock.now += STUCK_AFTER;
  expect(foundBy(state)).toEqual([['PersistentVolume/a']]);
});

test('a Released volume that is still attached says so', () => {
  const attachment = recordOf(
    'VolumeAttachment',
    'x',
    {},
    { spec: { source: { persistentVolumeName: 'a' } } },
  );
  expect(causeOn(settled(volume('a', 'Released', '1Gi'), attachment), 'PersistentVolume/a')).toMatchObject({
    inUse: true,
    fixes: [],
  });
});

test('only the claims that a departed StatefulSet’s templates name are its leftovers', () => {
  const others = ['cache-db-0', 'data-db-backup', 'data-db-replica-0', 'data-db-01'].map((name) =>
    claim(name),
  );
  const late = claim('data-db-2', { creationTimestamp: iso(EPOCH + 2 * STUCK_AFTER) });
  const state = afterDeleting(set('db', 'data'), claim('data-db-0'), claim('data-db-1'), late, ...others);
  expect(titles(state)).toEqual(['2 PersistentVolumeClaims of StatefulSet db (20Gi)']);
  state.store.upsert(set('db', 'data', { uid: 'again' }));
  expect(foundBy(state)).toEqual([]);
});

test('a name alone is no evidence, and the stored sight of the deletion is', () => {
  const [departure] = afterDeleting(set('db', 'data')).diagnosis.graph.departedWorkloads();
  const restarted = settled(claim('data-db-0'));
  restarted.clock.now += STUCK_AFTER;
  expect(foundBy(restarted)).toEqual([]);
  restarted.store.recall(changeSchema.parse(JSON.parse(JSON.stringify(departure))));
  expect(foundBy(restarted)).toEqual([['PersistentVolumeClaim/data-db-0']]);
});

test('claims are not left while an operator may want them back, or another StatefulSet has their name', () => {
  const owned = set('db', 'data', { ownerReferences: [referenceTo('Widget', 'w')] });
  expect(foundBy(afterDeleting(owned, recordOf('Widget', 'w'), claim('data-db-0')))).toEqual([]);
  expect(foundBy(afterDeleting(set('a-db', 'data'), set('db', 'data-a'), claim('data-a-db-0')))).toEqual([]);
});

test.each([
  [['500M', '500M'], '953.7Mi'],
  [['1e9', '1Gi'], '1.9Gi'],
  [['100k'], '100k'],
  [['1Gi', undefined], undefined],
  [['1Gi', 'lots'], undefined],
])('the sizes %j add up to %s', (sizes, total) => expect(totalSize(sizes)).toBe(total));
