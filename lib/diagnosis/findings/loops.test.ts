import { expect, test } from 'vitest';
import { recordOf, referenceTo, STUCK_AFTER, world } from '@/lib/diagnosis/testing/world';

/** The types of the findings after a Pod of `owner` came and went four times, and then ConfigMap `first` went. */
function findingsAfterRounds(owner: string) {
  const { clock, store, diagnosis } = world();
  const first = recordOf('ConfigMap', 'first');
  store.upsert(first);
  const ownerReferences = [referenceTo('ConfigMap', owner, { controller: true })];
  for (let round = 0; round < 4; round++) {
    const pod = recordOf('Pod', 'db-0', { uid: `round-${round}`, ownerReferences });
    store.upsert(pod);
    store.remove(pod);
  }
  store.remove(first);
  clock.now += STUCK_AFTER;
  return diagnosis.findings().map(({ finding }) => finding.type);
}

test('a Pod that is made again and again for an absent owner is a loop', () => {
  expect(findingsAfterRounds('absent')).toEqual(['collected-again']);
});

test('a Pod that is deleted again and again while its owner lives is no loop', () => {
  expect(findingsAfterRounds('first')).toEqual([]);
});
