import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { answersIn } from '@/lib/diagnosis/testing/answers';
import { entryOf, footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { heldBy, recordOf, referenceTo, STUCK_AFTER, world } from '@/lib/diagnosis/testing/world';
import type { CoverageState } from '@/lib/model/source/coverage';
import type { ObjectRecord } from '@/lib/model/objects/record';

const shop = footprintsIn('shop');

function held(kind: string, finalizer: string, manager: string) {
  const managedFields = [entryOf(manager, { finalizers: [finalizer] })];
  return recordOf(kind, 'held', { ...heldBy(finalizer), managedFields });
}

const ofUninstalled = held('Widget', 'example.com/cleanup', 'db-operator');
const ofScaledDown = held('Gadget', 'other.test/cleanup', 'gadget-operator');
const ofAbsentDriver = held('VolumeAttachment', 'external-attacher/disk', 'csi-attacher');
const orphan = recordOf('Secret', 'orphan', {
  ownerReferences: [{ ...referenceTo('Gateway', 'gone'), apiVersion: 'absent.test/v1' }],
});
const HOLDERS = [ofUninstalled, ofScaledDown, ofAbsentDriver];

function troubled() {
  const { store, clock, diagnosis } = world(undefined, true);
  const records = [
    ...HOLDERS,
    orphan,
    ...shop.grant('db-operator', 'widgets.example.com'),
    ...shop.operator('gadget-operator', 'gadgets.other.test', 0),
    ...shop.deployment('csi-attacher', 1),
  ];
  for (const record of records) store.upsert(record);
  clock.now += 10 * STUCK_AFTER;
  const findings = () => diagnosis.findings().map(({ finding }) => finding);
  const { detail } = answersIn(diagnosis, ({ uid }: ObjectRecord) => uid);
  return {
    store,
    findings,
    kinds: diagnosis.graph.kinds().map(({ groupKind }) => groupKind),
    ids: () => findings().map(({ id }) => id),
    verdicts: () => HOLDERS.map((holder) => detail(holder)?.finalizers[0]?.verdict),
    detail,
    cover: (state: CoverageState, ...groupKinds: string[]) => {
      for (const groupKind of groupKinds) store.setCoverage({ groupKind, state });
    },
  };
}

test('whichever watches break, in whatever order, no verdict changes and no finding goes', async () => {
  await fc.assert(
    fc.property(fc.shuffledSubarray(troubled().kinds), (broken) => {
      const { cover, findings, ids, verdicts } = troubled();
      const before = findings();
      expect(before).toHaveLength(5);
      for (const groupKind of broken) {
        cover('stale', groupKind);
        expect(verdicts()).toEqual(['dead', 'down', 'dead']);
        expect(ids().sort()).toEqual(before.map(({ id }) => id).sort());
      }
      for (const groupKind of broken) {
        cover('live', groupKind);
        expect(ids()).toHaveLength(5);
      }
      expect(findings()).toEqual(before);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('what is kept is marked stale, and a kept finding offers no fix', () => {
  const { cover, kinds, findings } = troubled();
  expect(findings().some(({ stale }) => stale)).toBe(false);
  cover('stale', ...kinds);
  expect(findings().map(({ stale }) => stale)).toEqual([true, true, true, true, true]);
  const kept = findings().find(({ objects }) => objects[0]?.uid === orphan.uid);
  expect(kept?.causes.flatMap(({ fixes }) => fixes)).toEqual([]);
});

test('a verdict outlasts the right to list what it rests on', () => {
  const { cover, verdicts, detail } = troubled();
  expect(verdicts()).toEqual(['dead', 'down', 'dead']);
  cover('forbidden', 'CSIDriver.storage.k8s.io');
  expect(detail(ofAbsentDriver)?.finalizers).toMatchObject([{ verdict: 'dead', stale: true }]);
});

test('news that arrives beside a broken watch still counts', () => {
  const { store, cover, verdicts, findings } = troubled();
  expect([verdicts()[0], findings().length]).toEqual(['dead', 5]);
  cover('stale', 'Lease.coordination.k8s.io');
  expect(findings()).toHaveLength(5);

  for (const record of shop.deployment('db-operator', 1)) store.upsert(record);
  store.upsert(recordOf('Secret', 'orphan'));
  expect(verdicts()[0]).toBe('alive');
  expect(findings().flatMap(({ objects }) => objects.map(({ uid }) => uid))).not.toContain(orphan.uid);
});
