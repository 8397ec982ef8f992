import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../fixtures';
import { freePort } from '../support/ports';
import { runCli } from '../support/product';
import { until } from '../support/until';
import { Client, inCluster } from './client';

const ARN = 'arn:aws:eks:eu-west-1:111122223333:cluster/prod 100%';
const UP = { waitFor: '/healthz' };

test('contexts are watched from the start or when opened, and a dead one harms no other', async ({
  cluster,
  serve,
  folder,
}) => {
  const dead = { server: `https://127.0.0.1:${await freePort()}` };
  const files = [
    cluster.writeKubeconfig({ context: 'later' }),
    cluster.writeKubeconfig({ context: ARN }),
    cluster.writeKubeconfig({ context: 'dead', cluster: dead }),
  ];
  const server = await serve(['--context', ARN, '--context', 'dead', '--exclude-kind', 'Secert'], {
    env: { KUBECONFIG: files.join(':'), HOME: folder },
  });
  const client = new Client(server.url);
  expect((await client.get('/api/v1/clusters')).json.items).toMatchObject([
    { name: ARN, ready: true },
    { name: 'dead', ready: false, connection: { state: 'unreachable', advice: expect.any(String) } },
    { name: 'later', watched: false, objectCount: 0 },
  ]);
  expect((await client.get(inCluster('/findings', ARN))).json.ready).toBe(true);
  await expect.poll(() => server.logs()).toContain('No kind is named Secert.');
  expect((await client.get(inCluster('/findings', 'dead'))).status).toBe(503);
  await until(
    'the third context to be read',
    async () => (await client.get(inCluster('', 'later'))).json.ready,
  );
});

test('with a broken kubeconfig it stays up, says why, and is not ready', async ({ serve, folder }) => {
  const kubeconfig = join(folder, 'config');
  writeFileSync(kubeconfig, 'clusters: [\n');
  const server = await serve(['--kubeconfig', kubeconfig], UP);
  const client = new Client(server.url);
  expect((await client.get('/api/v1/clusters')).json).toMatchObject({
    items: [],
    setup: { state: 'misconfigured', message: expect.stringContaining(kubeconfig) },
  });
  expect((await client.get('/readyz')).status).toBe(503);

  const second = await runCli(['--port', String(server.port), '--data-dir', folder]);
  expect(second).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Port ${server.port} on 127.0.0.1 is already in use`),
  });
});

test('a mistake in the flags or the --config file ends it, with the place', async ({ cluster, folder }) => {
  const config = join(folder, 'ownerscope.yaml');
  writeFileSync(config, 'ignore:\n  - type: orphan\n    namspace: kube-system\n');
  const refusal = (words: string) => ({ code: 2, stdout: '', stderr: expect.stringContaining(words) });
  const run = (...flags: string[]) => runCli(['--port', '0', '--data-dir', folder, ...flags]);
  expect(await run('--config', config)).toEqual(refusal(`${config}:3:5`));
  expect(await run('--host', '0.0.0.0')).toEqual(refusal('--insecure-no-auth'));
  expect(await run('--kubeconfig', cluster.kubeconfig, '--context', 'locl')).toEqual(
    refusal('It has: local'),
  );
});
