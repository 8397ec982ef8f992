import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { EPOCH, heldBy, recordOf, STUCK_AFTER, world } from '@/lib/diagnosis/testing/world';
import type { DiagnosisConfig } from '@/lib/model/diagnosis/config';
import type { Notice } from '@/lib/model/history/sighting';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { Storage } from '@/lib/storage/storage';
import { incident } from '@/lib/storage/testing/samples';
import { Announcer } from '../announcer';
import { Ledger } from '../ledger';
import { RESOLVED_AFTER_MS } from '../reconcile';
import { termsFor } from '../terms';

export const KEY = 'uid-of-kube-system';

export function held(name: string, ...finalizers: string[]) {
  return recordOf(
    'ConfigMap',
    name,
    heldBy(...(finalizers.length > 0 ? finalizers : [`example.com/${name}`])),
  );
}

/** One database, any number of processes on it, and a wall clock that the test turns. */
export function team() {
  vi.useFakeTimers({ toFake: ['Date'], now: EPOCH });
  const dataDir = mkdtempSync(join(tmpdir(), 'ownerscope-team-'));
  const storage = new Storage({ dataDir }, () => undefined);
  onTestFinished(async () => {
    vi.useRealTimers();
    await storage.close();
    rmSync(dataDir, { recursive: true });
  });
  const pass = (milliseconds: number) => vi.setSystemTime(Date.now() + milliseconds);

  function replica(records: ObjectRecord[], config?: DiagnosisConfig) {
    const { store, clock, diagnosis } = world(config, true);
    for (const record of records) store.upsert(record);
    clock.now += 10 * STUCK_AFTER;
    const state = { isCurrent: true };
    const identity = () => ({ name: 'prod', uid: KEY });
    const ledger = new Ledger(storage, { diagnosis, isCurrent: () => state.isCurrent, identity });
    const announcer = new Announcer(ledger, {
      freeze: () => Promise.resolve(incident()),
      incidentUrl: (id) => `incident/${id}`,
      liveUrl: () => 'live',
    });
    const round = async () => {
      await ledger.catchUp();
      if (state.isCurrent) await announcer.announce();
    };
    const findings = () => ledger.marked().map(({ finding }) => finding);
    const accept = (until?: number) =>
      ledger.amend(() => {
        const { found, sighting } = ledger.sighted()[0]!;
        const at = new Date().toISOString();
        const end = until === undefined ? undefined : new Date(until).toISOString();
        const terms = termsFor(found, { id: 'acceptance', by: 'on-call', at, until: end });
        return { sightings: [{ ...sighting, terms }] };
      });
    return { store, clock, state, ledger, round, findings, accept };
  }

  /** Rounds on each replica, for longer than a resolution takes. */
  async function settle(...replicas: { round(): Promise<void> }[]) {
    for (let turn = 0; turn < 4; turn++) {
      await Promise.all(replicas.map((one) => one.round()));
      pass(RESOLVED_AFTER_MS / 2);
    }
  }

  /** Empties the outbox. */
  async function posted(): Promise<Notice[]> {
    const outbox = storage.outbox(KEY);
    const parcels = await outbox.take(Date.now(), Date.now());
    await outbox.end(parcels, 0);
    return parcels.flatMap(({ notices }) => notices);
  }
  const told = async () => (await posted()).map(({ event, title }) => `${event} ${title.summary}`);
  return { storage, pass, replica, settle, posted, told };
}
