import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EPOCH, iso, recordOf, referenceTo } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { INDEXES, type IndexName } from './index-keys';
import { Overlay } from './overlay';
import { Records, type RecordSet } from './records';

const NAMES = ['a', 'b', 'c', 'd', 'e'];
const INDEX_NAMES = [...Object.keys(INDEXES), 'unmatched'] as IndexName[];

const states = fc.record({
  owners: fc.subarray([...NAMES, 'absent']),
  finalizers: fc.subarray(['example.com/hold', 'orphan']),
  isDeleted: fc.boolean(),
});
type State = typeof states extends fc.Arbitrary<infer Value> ? Value : never;

function recordIn(name: string, { owners, finalizers, isDeleted }: State) {
  return recordOf('ConfigMap', name, {
    ownerReferences: owners.map((owner) => referenceTo('ConfigMap', owner)),
    finalizers,
    deletionTimestamp: isDeleted ? iso(EPOCH) : undefined,
  });
}

function filledWith(records: ObjectRecord[]) {
  const set = new Records(() => {});
  for (const record of records) set.put(record);
  return set;
}

function answersOf(set: RecordSet) {
  const sorted = (records: Iterable<ObjectRecord>) => [...records].sort((a, b) => a.uid.localeCompare(b.uid));
  return {
    size: set.size,
    lists: [
      set.all(),
      set.ofKind('ConfigMap'),
      set.inNamespace('shop'),
      set.shelves().flatMap(({ page }) => page.uids.map((_, index) => page.recordAt(index)!)),
    ].map(sorted),
    named: NAMES.map((name) => set.named('ConfigMap', 'shop', name)),
    census: [...set.census()],
    namespaces: set.occupiedNamespaces(),
    indexes: INDEX_NAMES.map((index) =>
      set
        .indexKeys(index)
        .sort()
        .map((key) => [index, key, ...[...set.indexed(index, key)].sort()]),
    ),
  };
}

test('an overlay answers as a store would after the same writes, and leaves its base alone', async () => {
  const writes = fc.array(
    fc.record({ name: fc.constantFrom(...NAMES), state: fc.option(states), isRead: fc.boolean() }),
  );
  await fc.assert(
    fc.property(fc.tuple(...NAMES.map(() => states)), writes, (first, later) => {
      const records = first.map((state, index) => recordIn(NAMES[index]!, state));
      const [base, twin] = [filledWith(records), filledWith(records)];
      const before = answersOf(base);
      const overlay = new Overlay(base);
      for (const { name, state, isRead } of later) {
        const current = twin.named('ConfigMap', 'shop', name);
        if (!current) continue;
        const next = state && recordIn(name, state);
        for (const set of [overlay, twin]) {
          if (next) set.put(next);
          else set.drop(current);
        }
        // An index is built at its first read, so both an early and a late one are tried.
        if (isRead) expect(answersOf(overlay)).toEqual(answersOf(twin));
      }
      expect(answersOf(overlay)).toEqual(answersOf(twin));
      expect(answersOf(base)).toEqual(before);
      overlay.reset();
      expect(answersOf(overlay)).toEqual(before);
    }),
    { seed: 11, numRuns: 400 },
  );
});
