import { expect, test } from 'vitest';
import { Cluster } from '@/lib/cluster/cluster';
import { EPOCH, recordOf, STUCK_AFTER } from '@/lib/diagnosis/testing/world';
import type { Source } from '@/lib/model/source/source';
import type { Journals } from '@/lib/storage/journal/journals';
import { Journal } from './journal';

test('what a resumed watch brings before it is live is dated by the clock that has not stood still', async () => {
  let now = EPOCH;
  const secret = recordOf('Secret', 'creds');
  const source: Source = {
    now: () => now,
    start(sink, onConnection) {
      sink.upsert(secret);
      onConnection({ state: 'connected' });
    },
    want() {},
    wantsAnswered: () => true,
    stop() {},
  };
  const cluster = new Cluster(source, { stuckAfter: STUCK_AFTER });
  cluster.start();
  await cluster.ready();
  cluster.stop();
  const { store } = cluster;
  const identify = async () => ({ name: 'prod' });
  const { departures } = new Journal({} as Journals, { store, identify, isCurrent: () => false });
  store.witness = departures;

  cluster.connection = { state: 'connecting' };
  expect(store.now()).toBe(EPOCH);
  now += 3_600_000;
  store.remove(secret);
  expect([store.now(), departures.of(secret.uid)?.gone?.at]).toEqual([EPOCH, now]);
});
