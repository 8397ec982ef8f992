import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { changeSchema } from '@/lib/model/history/change';
import { Storage } from '@/lib/storage/storage';
import { RETENTION } from '@/lib/storage/history-store';
import {
  CLUSTER,
  configMap,
  incident,
  removal,
  stripping,
  VERSION_1,
  VERSION_2,
  VERSION_3,
  VERSION_4,
  VERSION_5,
} from '@/lib/storage/testing/samples';
import { ENGINES, test } from './databases';
import { Cascades } from '@/lib/history/cascades';
import { UNRESTRICTED } from '@/lib/model/access/viewer';

const DAY = 86_400_000;
const DONE = { outcome: 'done', message: 'Removed.', after: null } as const;
const range = (length: number) => Array.from({ length }, (_, index) => index);

for (const databaseEngine of ENGINES) {
  test.describe(`storage in ${databaseEngine}`, () => {
    test.use({ databaseEngine });

    test('replicas that start together migrate once, and read each other’s incidents', async ({
      database,
    }) => {
      const replicas = range(4).map(() => database.connect());
      const shared = incident('Tenant acme', "Ünïcode, a quote ' and 🔥");
      const ids = await Promise.all(replicas.map(({ incidents }) => incidents.add(shared)));

      expect(await database.sql('select name from schema_migrations order by name')).toEqual([
        { name: '0001-first-schema' },
        { name: '0002-acquaintances' },
        { name: '0003-manifests' },
        { name: '0004-sightings' },
        { name: '0005-journals' },
      ]);
      for (const id of ids) {
        expect(id).toMatch(/^[0-9a-f]{32}$/);
        expect(await replicas[0]!.incidents.get(id)).toEqual({ ...shared, id, revision: 1 });
      }
    });

    test('incidents are searched by words taken literally, and paged without loss', async ({ database }) => {
      const { incidents } = database.connect();
      for (const title of [
        '100% stuck',
        '1000 stuck',
        'Ärger in a_b',
        'axb',
        "'; drop table incidents; --",
        'nul\0byte',
      ]) {
        await incidents.add(incident(title, title === 'axb' ? 'Paged the Night-Shift' : ''));
      }
      const found = async (words: string) => (await incidents.list(words, 10)).map(({ item }) => item.title);
      expect(await found('100%')).toEqual(['100% stuck']);
      expect(await found('A_B ärger')).toEqual(['Ärger in a_b']);
      expect(await found('night-shift')).toEqual(['axb']);
      expect(await found("'; drop")).toHaveLength(1);
      expect(await found('l\0b')).toEqual(['nul\uFFFDbyte']);
      expect(await found('!')).toEqual([]);

      const first = await incidents.list(undefined, 4);
      const second = await incidents.list(undefined, 4, first.at(-1)!.cursor);
      expect([...first, ...second]).toEqual(await incidents.list(undefined, 10));
      await expect(incidents.list(undefined, 4, 'nonsense')).rejects.toMatchObject({ status: 400 });
    });

    test('an edit never overwrites one that it has not seen, and a deleted incident is gone', async ({
      database,
    }) => {
      const [one, other] = [database.connect().incidents, database.connect().incidents];
      const stored = await one.get(await one.add(incident('First')));

      expect(await one.update({ ...stored, notes: 'mine' })).toBe(true);
      expect(await other.update({ ...stored, notes: 'theirs' })).toBe(false);
      expect(await other.list('mine', 1)).toMatchObject([{ item: { notes: 'mine', revision: 2 } }]);

      await other.remove(stored.id);
      await expect(one.get(stored.id)).rejects.toMatchObject({ status: 404 });
    });

    test('an audit entry is readable before its outcome, and each filter narrows the log', async ({
      database,
    }) => {
      const { audit } = database.connect();
      const found = async (filter: Parameters<typeof audit.list>[0]) =>
        (await audit.list(filter, 10)).map(({ item }) => item.object.name).sort();
      const first = removal(configMap('a'));
      const id = await audit.begin(first);
      await audit.begin({
        ...removal(configMap('b', 'billing'), { user: 'other', batch: 'second', action: { type: 'delete' } }),
        cluster: { name: 'staging' },
      });
      expect(await found({ outcome: 'pending' })).toEqual(['a', 'b']);

      expect(await audit.complete(id, DONE)).toBe(true);
      const [done] = await audit.list({ outcome: 'done' }, 10);
      expect(done!.item).toEqual({
        ...first.intent,
        ...DONE,
        id,
        cluster: CLUSTER,
        startedAt: expect.any(String),
        completedAt: expect.any(String),
      });
      for (const filter of [
        { cluster: CLUSTER.uid },
        { uid: 'uid-a' },
        { q: 'SHOP/a cleanup' },
        { objectUids: ['uid-a', 'uid-c'] },
      ]) {
        expect(await found(filter)).toEqual(['a']);
      }
      for (const filter of [
        { cluster: 'staging' },
        { user: 'other' },
        { namespace: 'billing' },
        { batch: 'second' },
        { type: 'delete' },
        { outcome: 'pending' },
      ] as const) {
        expect(await found(filter)).toEqual(['b']);
      }
      expect(await found({ since: done!.item.startedAt })).toEqual(['a', 'b']);
      expect(await found({ since: '2999-01-01T00:00:00Z' })).toEqual([]);
      expect(await found({ until: '2001-01-01T00:00:00Z' })).toEqual([]);
    });

    test('5,000 writes from two replicas are all recorded, and a follower misses none', async ({
      database,
    }) => {
      const replicas = [database.connect(), database.connect()];
      const follower = database.connect().history(CLUSTER.uid);
      const learnt: string[] = [];
      let sequence = 0;
      const follow = async () => {
        for await (const batch of follower.ownWritesAfter(sequence)) {
          learnt.push(...batch.writes.map(({ uid }) => uid));
          sequence = batch.sequence;
        }
      };
      const writing = Promise.all(
        range(5000).map(async (index) => {
          const { audit } = replicas[index % 2]!;
          return audit.complete(await audit.begin(removal(configMap(`c${index}`))), DONE);
        }),
      );
      await expect.poll(() => follow().then(() => learnt.length), { intervals: [10] }).toBe(5000);

      expect(new Set(await writing)).toEqual(new Set([true]));
      expect(new Set(learnt).size).toBe(5000);
      expect(await replicas[0]!.audit.list({ outcome: 'done' }, 6000)).toHaveLength(5000);
    });

    test('a change that two replicas saw is stored once, and only for its own cluster', async ({
      database,
    }) => {
      const changes = range(1200).map((index) => stripping(`c${index}`, index, 1000 + index));
      const [one, other] = [database.connect().history('a'), database.connect().history('a')];
      await Promise.all([one.add('evidence', changes), other.add('evidence', changes.toReversed())]);

      expect(await Array.fromAsync(other.changes())).toEqual(changes);
      expect(await Array.fromAsync(database.connect().history('b').changes())).toEqual([]);
    });

    test('pruning keeps the newest of an object and of a tier, and nothing past its age', async ({
      database,
    }) => {
      const storage = database.connect();
      const history = storage.history(CLUSTER.uid);
      const now = Date.now();
      const old = stripping('old', 1, now - (RETENTION.days - 1) * DAY);
      const fought = range(RETENTION.perObject + 5).map((index) =>
        stripping('fought', index, now - 100 + index),
      );
      const churn = range(RETENTION.perTier + 600).map((index) =>
        stripping(`pod${index}`, 1, now - DAY + index),
      );
      await history.add('evidence', [
        stripping('expired', 1, now - (RETENTION.days + 1) * DAY),
        old,
        ...fought,
      ]);
      await history.add('timeline', churn);
      await storage.audit.begin(removal(configMap('a')));

      await history.prune(now);
      const keys = (changes: typeof churn) => changes.map(({ object, at }) => `${object.name}@${at}`).join();
      expect(keys(await Array.fromAsync(history.changes()))).toBe(
        keys([...churn.slice(600), old, ...fought.slice(5)]),
      );
      expect(await Array.fromAsync(history.ownWritesAfter(0))).toHaveLength(1);

      await history.prune(now + (RETENTION.days + 2) * DAY);
      expect(await Array.fromAsync(history.changes())).toEqual([]);
      expect(await Array.fromAsync(history.ownWritesAfter(0))).toEqual([]);
      expect(await storage.audit.list({}, 10)).toHaveLength(1);
    });

    test('a database of schema version 1 opens whole, and takes new records', async ({ database }) => {
      await database.sql(readFileSync(VERSION_1.database, 'utf8'));
      const storage = database.connect();
      const { title, notes, header, scene, importedActions: actions } = incident();
      const history = storage.history(header.cluster.uid!);

      const [listed] = await storage.incidents.list('spring-sale', 10);
      const stored = await storage.incidents.get(listed!.item.id);
      expect(stored).toEqual({
        id: stored.id,
        owner: 'on-call',
        title,
        notes,
        revision: 1,
        header,
        scene,
        importedActions: [],
      });
      expect((await storage.audit.list({}, 10)).map(({ item }) => item)).toEqual(actions);
      const changes = await Array.fromAsync(history.changes());
      expect(changes.map((change) => changeSchema.parse(change))).toEqual(changes);
      expect(changes.map(({ object }) => object)).toEqual(range(4).map(() => header.object));

      await storage.audit.begin({ ...removal(configMap('new')), clusterKey: header.cluster.uid! });
      expect(await Array.fromAsync(history.ownWritesAfter(0))).toMatchObject([
        { writes: [{ uid: header.object.uid, finalizer: actions[0]!.action.finalizer }] },
        { writes: [{ uid: 'uid-new' }] },
      ]);
    });

    test('a database of schema version 2 opens whole, and keeps the later word on a controller', async ({
      database,
    }) => {
      for (const version of [VERSION_1, VERSION_2])
        await database.sql(readFileSync(version.database, 'utf8'));
      const storage = database.connect();
      const acquaintances = storage.acquaintances(incident().header.cluster.uid!);
      const [known] = await acquaintances.all();
      expect(known).toMatchObject({ removers: ['db-operator'], workload: { name: 'db-operator' } });
      expect(await storage.incidents.list('spring-sale', 10)).toHaveLength(1);

      const later = { ...known!, account: 'operators/renamed', at: known!.at + DAY };
      for (const one of [later, known!]) await acquaintances.put([one]);
      expect(await acquaintances.all()).toEqual([later]);
      expect(await storage.acquaintances('another cluster').all()).toEqual([]);
      await acquaintances.prune(later.at + 401 * DAY);
      expect(await acquaintances.all()).toEqual([]);
    });

    test('a database of schema version 3 opens whole, and keeps each manifest for its own time', async ({
      database,
    }) => {
      for (const version of [VERSION_1, VERSION_2, VERSION_3])
        await database.sql(readFileSync(version.database, 'utf8'));
      const { manifests } = database.connect();
      const [stored] = await manifests.list({ batch: '5d0c7f0e-6f0b-4c55-9d57-0c1b7a3e2f10' });
      const { cluster, object, resource, manifest } = stored!;
      expect(stored).toMatchObject({
        cluster: { name: 'prod-eu' },
        manifest: { spec: { externalId: 'db-4711' } },
      });

      await manifests.add(cluster, 'later', { object, resource, manifest }, DAY);
      expect(await manifests.list({ uid: object.uid })).toHaveLength(2);
      await manifests.prune(Date.now() + 2 * DAY);
      expect(await manifests.list({ uid: object.uid })).toEqual([stored]);
    });

    test('a database of schema version 4 opens whole, and of two replicas one gets each turn', async ({
      database,
    }) => {
      for (const version of [VERSION_1, VERSION_2, VERSION_3, VERSION_4])
        await database.sql(readFileSync(version.database, 'utf8'));
      const key = incident().header.cluster.uid!;
      const replicas = [database.connect(), database.connect()];
      const [storage] = replicas;
      const { sightings, revision } = (await storage!.ledger(key).newsAfter(0))!;
      expect(sightings).toMatchObject([{ terms: { acceptance: { reason: 'Waits for the vendor' } } }]);
      expect(await storage!.fleet.all()).toMatchObject([{ uid: key, item: { name: 'prod-eu' } }]);

      const now = Date.now();
      const turns = await Promise.all(replicas.map((one) => one.outbox(key).take(now, now + DAY)));
      expect(turns.flat()).toMatchObject([{ notices: [{ event: 'new', namespace: 'shop' }] }]);

      const heard: number[] = [];
      const resolved = { ...sightings[0]!, resolvedAt: now };
      await Promise.all(
        replicas.map((one) =>
          one.ledger(key).amend(revision, (news) => {
            heard.push(news.sightings.length);
            return { sightings: [resolved] };
          }),
        ),
      );
      expect(heard).toEqual([0, 1]);
      await storage!.ledger(key).prune(now + 8 * DAY);
      expect(await database.sql('select id from sightings')).toEqual([]);
    });

    test('a database of schema version 5 opens whole, and its history gives way by size and by age', async ({
      database,
    }) => {
      for (const version of [VERSION_1, VERSION_2, VERSION_3, VERSION_4, VERSION_5])
        await database.sql(readFileSync(version.database, 'utf8'));
      const { reader, requests, retention, spans } = await database
        .connect()
        .journals.open('context:prod', 'prod', DAY);
      const cascades = new Cascades(reader, UNRESTRICTED);
      const [cascade] = (await cascades.list({ q: 'secret creds', limit: 9 })).items;
      expect(cascade).toMatchObject({ root: { name: 'db' }, objectCount: 2, by: { user: 'alice' } });
      const moment = Date.parse(cascade!.beganAt) - 1;
      expect((await cascades.historyOf(cascade!.objects[0]!.uid))?.deletion?.why.summary).toBe(
        'Its owner, Widget db, was deleted.',
      );
      expect(await reader.outlived(moment)).toHaveLength(2);
      expect(await reader.statesAfter(moment)).toMatchObject([{ finalizers: ['example.com/cleanup'] }]);
      expect(await requests.named(['held'])).toMatchObject([{ by: { user: 'alice' } }]);

      expect(await retention.holdTo(3)).toBe(3);
      await retention.expire(moment + DAY);
      expect((await cascades.list({ limit: 9 })).items).toHaveLength(1);
      await retention.expire(moment + 2 * DAY);
      expect((await cascades.list({ limit: 9 })).items).toEqual([]);
      expect(await spans.read()).toEqual({
        spans: [],
        prunedTo: moment + DAY,
        routinePrunedTo: moment + DAY,
      });
    });

    test('storage that is open for reading is neither made, migrated nor written', async ({ database }) => {
      const reader = Storage.forReading(database.options);
      await expect(reader.incidents.list(undefined, 10)).rejects.toThrow(/No server has stored anything/);
      await database.sql(readFileSync(VERSION_1.database, 'utf8'));
      const [listed] = await reader.incidents.list(undefined, 10);
      await expect(reader.incidents.remove(listed!.item.id)).rejects.toThrow(/for reading only/);
      expect(await database.sql('select name from schema_migrations')).toHaveLength(1);
      await reader.close();
    });

    test('a newer schema is refused and left as it is', async ({ database }) => {
      const id = await database.connect().incidents.add(incident('From the future'));
      await database.sql("insert into schema_migrations values ('0006-later', '2999-01-01T00:00:00.000Z')");

      const older = database.connect();
      await expect(older.open()).rejects.toThrow(/schema version 6.*only up to version 5.*left untouched/);
      await expect(older.incidents.remove(id)).rejects.toThrow(/schema version 6/);
      expect(await database.sql('select id from incidents')).toEqual([{ id }]);
    });
  });
}
