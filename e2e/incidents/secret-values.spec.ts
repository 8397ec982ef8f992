import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { planEndpoint } from '@/lib/model/api/actions';
import { ENDPOINTS } from '@/lib/model/api/registry';
import { streamEndpoint } from '@/lib/model/api/stream';
import { expect, test } from '../fixtures';
import { runCli } from '../support/product';
import { Client } from './client';
import { FINALIZER, flagsFor, stageStuckChain } from './staging';

const PLANTED = 'planted-value-4f9c1e';

test('a Secret’s value is in no answer, stream, export, log or database file', async ({ cluster, serve }) => {
  const server = await serve(flagsFor(cluster, '--log-level', 'debug'));
  const client = new Client(server, cluster);
  const s = await cluster.namespace('planted-secret');
  const { orders } = await stageStuckChain(s, client, PLANTED);
  const { uid } = orders.metadata;
  expect(JSON.stringify((await s.get(orders)).metadata.annotations)).toContain(PLANTED);

  const seen: Record<string, string> = {};
  const stream = (await client.send(streamEndpoint, { query: { uid } })).text();
  const id = await client.share(orders);
  const readEverything = async (when: string) => {
    for (const endpoint of ENDPOINTS.filter(
      ({ method, path }) => method === 'GET' && path !== streamEndpoint.path,
    )) {
      const query = { uid, q: 'orders', namespace: s.namespace, kind: 'Secret', finalizer: FINALIZER };
      seen[`${endpoint.path} ${when}`] = await (
        await client.send(endpoint, { id, uid, query: query as never })
      ).text();
    }
  };
  await readEverything('before');
  const action = { type: 'remove-finalizer' as const, uids: [uid], finalizer: FINALIZER };
  seen.plan = await (await client.send(planEndpoint, { body: { action } })).text();
  seen.scan = JSON.stringify(await runCli(['scan', '-o', 'json', '-n', s.namespace, ...flagsFor(cluster)]));
  seen.dump = JSON.stringify(await runCli(['dump', '-n', s.namespace, '--kubeconfig', cluster.kubeconfig]));
  seen.result = JSON.stringify(await client.perform(action));
  await readEverything('after');
  await server.stop();
  seen.stream = await stream;
  seen.log = server.logs();
  for (const file of readdirSync(server.dataDir))
    seen[file] = readFileSync(join(server.dataDir, file), 'latin1');

  for (const place of [
    'plan',
    'scan',
    'dump',
    'ownerscope.db',
    '/api/v1/audit after',
    '/api/v1/incidents/{id}/markdown after',
    '/api/v1/incidents/{id}/file after',
  ]) {
    expect(seen[place], `${place} speaks of the Secret`).toContain(uid);
  }
  const leaks = Object.keys(seen).filter((place) =>
    [PLANTED, btoa(PLANTED)].some((form) => seen[place]!.includes(form)),
  );
  expect(leaks).toEqual([]);
});
