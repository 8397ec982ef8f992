import { expect, test } from '../fixtures';
import { until } from '../support/until';
import { Client, inCluster } from './client';
import { HOLD } from './staging';

test('a stream follows an object, resumes across a restart, and ends on SIGTERM', async ({
  cluster,
  serve,
}) => {
  const stage = await cluster.namespace('stream');
  const object = await stage.configMap('followed', { finalizers: [HOLD] });
  const { uid } = object.metadata;
  const server = await serve(['--kubeconfig', cluster.kubeconfig, '-n', 'stream', '--stuck-after', '1s']);
  const client = new Client(server.url);
  const path = inCluster(`/events?uid=${uid}`);

  const stream = await client.stream(path);
  await stream.has('objects');
  expect(
    stream
      .events()
      .slice(0, 4)
      .map(({ event }) => event),
  ).toEqual(['status', 'findings', 'focus', 'objects']);

  await stage.delete(object);
  await stream.has('focus', 2);
  await stream.has('findings', 2);
  await client.stuck(uid);

  expect(await server.stop('SIGTERM')).toBe(0);
  await until('the stream to end', () => stream.hasEnded);
  await stage.removeFinalizer(object, HOLD);
  await server.start();

  const missed = await client.with({ 'last-event-id': stream.events().at(-1)!.id }).stream(path);
  await missed.has('objects');
  expect(missed.events('focus')).toHaveLength(1);

  const current = await client.with({ 'last-event-id': missed.events().at(-1)!.id }).stream(path);
  await stage.configMap('unrelated');
  await current.has('objects');
  expect(current.events('status')).not.toEqual([]);
  expect(current.events('focus')).toEqual([]);
});

test('streams and requests are limited, and a closed stream frees its place', async ({ cluster, serve }) => {
  const flags = ['--kubeconfig', cluster.kubeconfig, '--max-streams', '2'];
  const server = await serve(flags);
  const client = new Client(server.url);
  const open = () => client.stream(inCluster('/events'));
  const streams = [await open(), await open(), await open()];
  expect(streams.map(({ status }) => status)).toEqual([200, 200, 429]);
  streams[0]!.close();
  await until('room for another', async () => (await open()).status === 200);

  await server.stop();
  await server.start([...flags, '--rate-limit', '1']);
  const answers = await Promise.all(Array.from({ length: 40 }, () => client.get('/api/v1/session')));
  expect(answers.find(({ status }) => status === 429)?.headers['retry-after']).toBe('1');
  expect((await client.get('/healthz')).status).toBe(200);
});

test('a plan that its client gives up is not logged as a fault', async ({ cluster, serve, startRelay }) => {
  const stage = await cluster.namespace('given-up');
  const { uid } = (await stage.configMap('planned')).metadata;
  const relay = await startRelay(cluster);
  const server = await serve(['--kubeconfig', relay.kubeconfig(), '-n', 'given-up']);
  const plan = (signal?: AbortSignal) =>
    fetch(server.url + inCluster('/plans'), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ action: { type: 'delete', uids: [uid], propagation: 'Background' } }),
      signal,
    });

  // The first plan's dry run is held until its client has left, and a whole other plan has been made.
  const leaving = new AbortController();
  const released = Promise.withResolvers<undefined>();
  const lift = relay.inject(({ method }) => {
    if (method !== 'DELETE') return undefined;
    lift();
    leaving.abort();
    return { heldUntil: released.promise };
  });
  await expect(plan(leaving.signal)).rejects.toThrow('aborted');
  expect((await plan()).status).toBe(200);
  released.resolve(undefined);
  await until('the dry run to end', () => relay.requests.find(({ method }) => method === 'DELETE')?.endedAt);
  expect((await plan()).status).toBe(200);
  expect(server.logs()).not.toContain('"level":"error"');
});
