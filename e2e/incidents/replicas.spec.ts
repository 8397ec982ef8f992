import { expect } from '@playwright/test';
import { CONCURRENCY } from '@/lib/actions/dry-run';
import { actionEndpoint, planEndpoint } from '@/lib/model/api/actions';
import { auditEndpoint } from '@/lib/model/api/audit';
import { aftermathEndpoint, incidentEndpoint } from '@/lib/model/api/incidents';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import { query } from '../support/postgres';
import { Client } from './client';
import { test } from './databases';
import { FINALIZER, flagsFor, stageHeld, strip } from './staging';

test('two replicas on one PostgreSQL share links, writes and history, and outlast an outage', async ({
  cluster,
  postgres,
  serve,
}) => {
  const databaseUrl = await postgres.createDatabase();
  const flags = flagsFor(cluster, '--database-url', databaseUrl);
  const servers = await Promise.all([serve(flags), serve(flags)]);
  const [one, other] = servers.map((server) => new Client(server, cluster)) as [Client, Client];
  const s = await cluster.namespace('replicas');
  const held = await stageHeld(s, one, 'held');
  const id = await one.share(held);

  await test.step('each serves what the other stored', async () => {
    await other.sees(held, ({ deletion }) => deletion?.state === 'stuck');
    expect((await other.call(incidentEndpoint, { id })).scene).toEqual(
      (await one.call(incidentEndpoint, { id })).scene,
    );
    await other.removeFinalizer(held);
    await expect
      .poll(() => one.call(aftermathEndpoint, { id }))
      .toMatchObject({ state: 'resolved', actions: [{ outcome: 'done' }] });
    expect(await one.call(auditEndpoint)).toEqual(await other.call(auditEndpoint));
  });

  await test.step('a change is recorded once, and one replica’s write is no loss to the other', async () => {
    const owner = await s.configMap('owner');
    const stripped = await s.configMap('stripped', ownedBy(owner, CONTROLLER), 'operator');
    const released = await s.configMap('released', ownedBy(owner, CONTROLLER), 'operator');
    await Promise.all([one.sees(released), other.sees(released)]);
    await one.perform({ type: 'release', uids: [released.metadata.uid], ownerUid: owner.metadata.uid });
    await strip(s, stripped);
    for (const client of [other, one])
      await expect.poll(() => client.lossesIn(s.namespace)).toEqual(['stripped']);

    // A replica stores what it still holds before it ends.
    await Promise.all(servers.map((server) => server.stop()));
    const stored = `select 1 from changes where object_uid = '${stripped.metadata.uid}'`;
    expect(await query(databaseUrl, stored)).toHaveLength(1);
  });

  await test.step('one that starts while the database is down serves the live view, and catches up', async () => {
    await postgres.stop();
    try {
      await servers[1].start();
      const during = await stageHeld(s, other, 'during');
      await expect(other.share(during)).rejects.toThrow(/^503 .*PostgreSQL at .* is not available/);
    } finally {
      await postgres.start();
    }
    await expect.poll(() => other.lossesIn(s.namespace)).toEqual(['stripped']);
    expect(await other.call(incidentEndpoint, { id })).toMatchObject({ id });
    expect(servers[1].logs()).not.toContain('database-password');
  });
});

test('a controller is remembered across a restart, and two replicas clear its objects side by side', async ({
  cluster,
  postgres,
  serve,
}) => {
  const databaseUrl = await postgres.createDatabase();
  const flags = flagsFor(cluster, '--database-url', databaseUrl);
  const s = await cluster.namespace('remembered');
  await s.crd('Topic');
  const deployment = await s.running('broker', [`topics.${s.group}`]);
  const finalizer = `${s.group}/cleanup`;
  const topics = await Promise.all(
    Array.from({ length: 400 }, (_, index) =>
      s.cr('Topic', `topic-${index}`, { finalizers: [finalizer] }, 'manager'),
    ),
  );
  const first = await serve(flags);
  await expect.poll(() => query(databaseUrl, 'select 1 from acquaintances')).not.toEqual([]);
  await first.stop();

  // The uninstall leaves nothing, and nobody watches it.
  for (const part of [deployment, 'serviceaccount/broker', 'clusterrolebinding/remembered-broker'])
    await s.delete(part);
  await Promise.all(topics.map((topic) => s.delete(topic)));
  const clients = (await Promise.all([serve(flags), serve(flags)])).map(
    (server) => new Client(server, cluster),
  );
  for (const client of clients)
    await client.sees(
      topics[0]!,
      ({ finalizers: [judgement] }) =>
        judgement?.verdict === 'dead' && judgement.controller?.object.name === 'broker',
    );

  const results = await Promise.all(
    clients.map((client, half) => {
      const uids = topics.filter((_, index) => index % 2 === half).map(({ metadata }) => metadata.uid);
      return client.perform({ type: 'remove-finalizer', uids, finalizer });
    }),
  );
  expect(results.flat().filter(({ outcome }) => outcome === 'done')).toHaveLength(400);
  expect(await s.list('topics')).toEqual([]);
});

test('of two who clear the same objects at once, one is told that it was done, and an incident lists every write', async ({
  cluster,
  postgres,
  startRelay,
  serve,
}) => {
  const relay = await startRelay(cluster);
  const flags = flagsFor(
    { kubeconfig: relay.kubeconfig() },
    '--database-url',
    await postgres.createDatabase(),
  );
  const s = await cluster.namespace('same-objects');
  const held = await Promise.all(
    Array.from({ length: 203 }, (_, index) => s.configMap(`held-${index}`, { finalizers: [FINALIZER] })),
  );
  await Promise.all(held.map((object) => s.delete(object)));
  const servers = await Promise.all([serve(flags), serve(flags)]);
  const [one, other] = servers.map((server) => new Client(server, cluster)) as [Client, Client];
  for (const client of [one, other])
    await client.sees(held.at(-1)!, ({ deletion }) => deletion?.state === 'stuck');
  const id = await one.share(held[0]!);

  const uids = held.map(({ metadata }) => metadata.uid);
  const action = { type: 'remove-finalizer', uids, finalizer: FINALIZER } as const;
  const { digest, phrase } = await one.call(planEndpoint, { body: { action } });
  // No write gets through until each request has confirmed its plan, or a late one would be refused as a whole.
  const clients = [one, one, other];
  const allAreWriting = Promise.withResolvers<undefined>();
  let writes = 0;
  relay.inject((request) => {
    if (request.method !== 'PATCH' || request.query.has('dryRun')) return undefined;
    if (++writes === clients.length * CONCURRENCY) allAreWriting.resolve(undefined);
    return { heldUntil: allAreWriting.promise };
  });
  const answers = await Promise.all(
    clients.map((client) => client.call(actionEndpoint, { body: { action, digest, phrase } })),
  );
  const done = (outcomes: { outcome?: string; object?: { uid: string } }[]) =>
    outcomes.flatMap(({ outcome, object }) => (outcome === 'done' ? object!.uid : [])).sort();
  const results = answers.flatMap((answer) => answer.results);
  expect(results).toHaveLength(clients.length * uids.length);
  expect(done(results)).toEqual(uids.toSorted());
  expect(done((await other.call(aftermathEndpoint, { id })).actions)).toEqual(uids.toSorted());
});
