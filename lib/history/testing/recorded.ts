import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { iso, world } from '@/lib/diagnosis/testing/world';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { Storage } from '@/lib/storage/storage';
import { Cascades } from '../cascades';
import { Journal } from '../journal';
import { travel } from '../time-travel';

/** A small graph whose journal is kept in a real SQLite file. Each write takes the next version, as in etcd. */
export function recorded(...records: ObjectRecord[]) {
  const { store, clock } = world();
  const dataDir = mkdtempSync(join(tmpdir(), 'ownerscope-journal-'));
  const storage = new Storage({ dataDir }, () => undefined);
  let version = 1_000_000;
  const stamped = (record: ObjectRecord) => ({ ...record, resourceVersion: String(++version) });
  for (const record of records) store.upsert(record);

  const cluster = { store, identify: async () => ({ name: 'prod' }), isCurrent: () => true };
  const start = () => {
    const journal = new Journal(storage.journals, cluster);
    journal.start();
    return journal;
  };
  const state = {
    store,
    clock,
    storage,
    journal: start(),
    put(record: ObjectRecord) {
      clock.now += 10;
      store.upsert(stamped(record));
    },
    terminate: (record: ObjectRecord, ...finalizers: string[]) =>
      state.put({ ...record, deletedAt: Math.floor(clock.now / 1000) * 1000, finalizers }),
    remove(...gone: ObjectRecord[]) {
      for (const record of gone) {
        clock.now += 10;
        store.remove(stamped(record));
      }
    },
    stamped,
    /** Stores all that waits, and forgets what was in memory. */
    async restart(after = 0) {
      state.journal.follow();
      await state.journal.stop();
      clock.now += after;
      state.journal = start();
    },
    async cascades(viewer = UNRESTRICTED) {
      await state.restart();
      return new Cascades((await state.journal.stored())!.reader, viewer, [...store.kinds.values()]);
    },
    /** By name: the reason, a question mark if it is unsettled, and the root. */
    async origins(...gone: ObjectRecord[]) {
      const cascades = await state.cascades();
      const histories = await Promise.all(gone.map(({ uid }) => cascades.historyOf(uid)));
      return histories.map(
        (one) =>
          one?.deletion &&
          `${one.deletion.reason}${one.deletion.unsettled ? '?' : ''} ${one.cascade?.root.name}${one.cascade?.routine ? ' routine' : ''}`,
      );
    },
    at: (moment: number, namespace?: string) =>
      travel({ store, journal: state.journal }, iso(moment), { namespace }, UNRESTRICTED),
  };
  onTestFinished(async () => {
    await state.journal.stop();
    await storage.close();
    rmSync(dataDir, { recursive: true });
  });
  return state;
}
