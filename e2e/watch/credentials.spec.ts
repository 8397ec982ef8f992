import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import type { KubeClient } from '@/lib/kube/connect/client';
import { ControlPlane } from '../cluster/control-plane';
import { expect } from '../fixtures';
import { temporaryFolder } from '../support/child';
import { freePort } from '../support/ports';
import { until } from '../support/until';
import { clientFor, test } from './watcher';

const folder = temporaryFolder('credentials');
const inFolder = (name: string) => join(folder.path, name);
let cluster: ControlPlane;

/** Self-signed, and trusted by the API server as its own authority. */
function makeCertificate(user: string): void {
  const key = ['-newkey', 'rsa:2048', '-nodes', '-keyout', `${user}.key`];
  execFileSync('openssl', ['req', '-x509', ...key, '-subj', `/CN=${user}`, '-out', `${user}.crt`], {
    cwd: folder.path,
    stdio: 'ignore',
  });
}

test.beforeAll(async () => {
  ['first', 'second'].forEach(makeCertificate);
  writeFileSync(inFolder('clients.crt'), pem('first.crt') + pem('second.crt'));
  cluster = await ControlPlane.start({ apiServerFlags: [`--client-ca-file=${inFolder('clients.crt')}`] });
  await cluster.stopControllerManager();
});
test.afterAll(async () => {
  await cluster.stop();
  folder.remove();
});

function pem(name: string): string {
  return readFileSync(inFolder(name), 'utf8');
}

function clientWith(credentials: Record<string, unknown>): KubeClient {
  return clientFor(cluster.writeKubeconfig({ credentials }));
}

async function whoIs(client: KubeClient) {
  const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
  const { status, body } = await client.request({ method: 'POST', path, body: {} });
  return status === 201
    ? (body as { status: { userInfo: { username: string; groups: string[] } } }).status.userInfo
    : { status };
}

/** A plugin that prints what `answer` last set, and logs each run with what it was told. */
function plugin(name: string) {
  const [answerFile, log] = [inFolder(`${name}.json`), inFolder(`${name}.log`)];
  const script = 'echo "$KUBERNETES_EXEC_INFO" >> "$LOG"; cat "$0"';
  const apiVersion = 'client.authentication.k8s.io/v1';
  return {
    exec: { apiVersion, command: 'sh', args: ['-c', script, answerFile], env: [{ name: 'LOG', value: log }] },
    answer: (status: object) =>
      writeFileSync(answerFile, JSON.stringify({ apiVersion, kind: 'ExecCredential', status })),
    runs: () =>
      readFileSync(log, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}

test('tokens, client certificates and impersonation', async () => {
  const base64 = (name: string) => Buffer.from(pem(name)).toString('base64');
  const users = await Promise.all(
    [
      { token: cluster.tokens.viewer },
      { 'client-certificate': inFolder('first.crt'), 'client-key': inFolder('first.key') },
      { 'client-certificate-data': base64('second.crt'), 'client-key-data': base64('second.key') },
      { token: cluster.tokens.admin, as: 'zoë', 'as-groups': ['a', 'b'] },
    ].map((credentials) => whoIs(clientWith(credentials))),
  );
  expect(users).toMatchObject([
    { username: 'viewer' },
    { username: 'first' },
    { username: 'second' },
    { username: 'zoë', groups: ['a', 'b', 'system:authenticated'] },
  ]);
});

test('refused credentials are said to be, and a new token file or login is taken up without a restart', async ({
  watch,
}) => {
  const tokenFile = inFolder('token');
  writeFileSync(tokenFile, 'expired\n');
  const loggedOut = cluster.writeKubeconfig({ credentials: { token: 'expired' } });
  const watchers = [watch(cluster.writeKubeconfig({ credentials: { tokenFile } })), watch(loggedOut)];
  for (const watcher of watchers)
    await expect
      .poll(() => watcher.connection)
      .toMatchObject({ state: 'unauthorized', advice: expect.stringContaining('Sign in') });

  writeFileSync(tokenFile, `${cluster.tokens.admin}\n`);
  writeFileSync(loggedOut, readFileSync(cluster.kubeconfig));
  for (const watcher of watchers) await (await watcher.synced()).equals(cluster);
});

test('an exec plugin runs once for many requests, and again when its credential expires or is refused', async () => {
  const [expiring, refused] = [plugin('expiring'), plugin('refused')];
  const expirationTimestamp = new Date(Date.now() + 8_000).toISOString();
  expiring.answer({
    clientCertificateData: pem('first.crt'),
    clientKeyData: pem('first.key'),
    expirationTimestamp,
  });
  refused.answer({ token: 'revoked' });
  const [byCertificate, byToken] = [clientWith({ exec: expiring.exec }), clientWith({ exec: refused.exec })];

  const users = await Promise.all(Array.from({ length: 20 }, () => whoIs(byCertificate)));
  expect(users).toMatchObject(Array(20).fill({ username: 'first' }));
  expect(expiring.runs()).toMatchObject([{ kind: 'ExecCredential', spec: { interactive: false } }]);
  expect(await whoIs(byToken)).toEqual({ status: 401 });

  expiring.answer({ clientCertificateData: pem('second.crt'), clientKeyData: pem('second.key') });
  refused.answer({ token: cluster.tokens.tenant });
  await expect.poll(() => whoIs(byCertificate)).toMatchObject({ username: 'second' });
  await expect.poll(() => whoIs(byToken)).toMatchObject({ username: 'tenant' });
  expect(expiring.runs()).toHaveLength(2);
});

test('a watch begins as the user of the latest certificate, and one that is open goes on', async () => {
  const rotating = plugin('rotating');
  const issue = (user: string, expirationTimestamp?: string) =>
    rotating.answer({
      clientCertificateData: pem(`${user}.crt`),
      clientKeyData: pem(`${user}.key`),
      expirationTimestamp,
    });
  const stage = cluster.in('default');
  await stage.grant('ClusterRole', 'first', { kind: 'User', name: 'first' }, [
    { apiGroups: [''], resources: ['configmaps'], verbs: ['watch'] },
  ]);
  const watchAs = (client: KubeClient) =>
    client.stream({
      path: '/api/v1/namespaces/default/configmaps',
      query: { watch: 'true', resourceVersion: '0' },
      signal: AbortSignal.timeout(60_000),
    });
  issue('first', new Date(Date.now() + 8_000).toISOString());
  const client = clientWith({ exec: rotating.exec });
  const open = await until('the right to be granted', () => watchAs(client));
  issue('second');
  await expect.poll(() => whoIs(client)).toMatchObject({ username: 'second' });
  await expect(watchAs(client)).rejects.toThrow('User "second" cannot watch');
  await stage.configMap('after-rotation');
  expect(await open.some((chunk) => String(chunk).includes('after-rotation'))).toBe(true);

  const impersonating = clientWith({ token: cluster.tokens.admin, as: 'zoë', 'as-groups': ['a', 'b'] });
  await expect(watchAs(impersonating)).rejects.toThrow('User "zoë" cannot watch');
  expect([client.pingsStreams, impersonating.pingsStreams]).toEqual([true, true]);
});

test('a gateway gets the user in its URL in both versions of HTTP, and may turn HTTP/2 away', async ({
  startRelay,
}) => {
  const relay = await startRelay(cluster);
  const shown: string[] = [];
  relay.inject(({ headers, protocol }) => {
    shown.push(`${protocol} ${headers.authorization}`);
    headers.authorization = `Bearer ${cluster.tokens.admin}`;
    return undefined;
  });
  const server = relay.url.replace('//', '//me:p%40ss@');
  const client = clientFor(cluster.writeKubeconfig({ user: {}, cluster: { server } }));
  const isPinged = async () => {
    const query = { watch: 'true', resourceVersion: '0', timeoutSeconds: '1' };
    await (
      await client.stream({ path: '/api/v1/namespaces', query, signal: AbortSignal.timeout(60_000) })
    ).toArray();
    return client.pingsStreams;
  };
  expect(await isPinged()).toBe(true);
  const lift = relay.inject(({ protocol }) => (protocol === 'HTTP/2' ? { needsHttp1: true } : undefined));
  expect(await isPinged()).toBe(false);
  lift();
  expect(await isPinged()).toBe(true);
  expect(shown).toEqual(['2', '2', '1.1', '2'].map((version) => `HTTP/${version} Basic ${btoa('me:p@ss')}`));
  client.close();
});

test('proxy-url and tls-server-name', async ({ watch }) => {
  let tunnels = 0;
  const proxy = createServer().on('connect', (request, socket) => {
    if (request.url !== `cluster.invalid:${cluster.ports.api}`) return void socket.destroy();
    tunnels++;
    const upstream = connect(cluster.ports.api, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    upstream
      .on('error', () => socket.destroy())
      .pipe(socket.on('error', () => upstream.destroy()))
      .pipe(upstream);
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  const entry = {
    server: `https://cluster.invalid:${cluster.ports.api}`,
    'proxy-url': `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    'tls-server-name': 'kubernetes.default',
  };
  const watcher = await watch(cluster.writeKubeconfig({ cluster: entry })).synced();
  await watcher.equals(cluster);
  expect(tunnels).toBeGreaterThan(0);
  expect(watcher.client.pingsStreams).toBe(true);
  proxy.close();
});

test('each way of failing to connect is named, with what to do', async ({ watch }) => {
  const closed = `https://127.0.0.1:${await freePort()}`;
  const cases = [
    [{ cluster: { server: closed } }, 'unreachable', /ECONNREFUSED/],
    [{ cluster: { 'certificate-authority': inFolder('first.crt') } }, 'misconfigured', /certificate/],
    [{ credentials: { tokenFile: inFolder('absent') } }, 'unauthorized', /absent/],
    [
      { credentials: { exec: { command: 'no-such-plugin', installHint: 'Ask for it.' } } },
      'unauthorized',
      /not installed. Ask for it/,
    ],
    [
      { credentials: { exec: { command: 'sh', args: ['-c', 'echo hunter2; exit 3'] } } },
      'unauthorized',
      /"sh" failed: 3$/,
    ],
  ] as const;
  await Promise.all(
    cases.map(async ([options, state, message]) => {
      const watcher = watch(cluster.writeKubeconfig(options));
      await expect
        .poll(() => watcher.connection)
        .toEqual({ state, message: expect.stringMatching(message), advice: expect.any(String) });
    }),
  );
});

test('a write that got no answer says whether it may have been sent', async ({ startRelay }) => {
  const write = {
    method: 'POST',
    path: '/api/v1/namespaces',
    body: { metadata: { generateName: 'lost-' } },
  } as const;
  const relay = await startRelay(cluster);
  relay.inject(() => ({ cutHalfway: true }));
  await expect(clientFor(relay.kubeconfig()).request(write)).rejects.toMatchObject({ mayHaveBeenSent: true });
  expect(relay.requests).toHaveLength(1);

  const closed = cluster.writeKubeconfig({ cluster: { server: `https://127.0.0.1:${await freePort()}` } });
  await expect(clientFor(closed).request(write)).rejects.toMatchObject({ mayHaveBeenSent: false });
});
