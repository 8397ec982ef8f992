import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from 'esbuild';
import { parse, stringify } from 'yaml';
import { KubeClient } from '@/lib/kube/connect/client';
import { loadKubeconfig } from '@/lib/kube/connect/kubeconfig';
import { whoAmI } from '@/lib/kube/connect/who-am-i';
import { expect, test } from '../fixtures';
import { runCli } from '../support/product';
import { findProgram } from '../support/programs';
import { until } from '../support/until';
import { CASES, credential, EXPIRED, kubeconfigOf, oidcUser, type Setup, shell } from './kubeconfigs';
import { type Site, startSite } from './site';

type Tool = 'kubectl' | 'ownerscope';
const TOOLS: Tool[] = ['kubectl', 'ownerscope'];

let site: Site;
let commands: Record<Tool, string[]>;

test.beforeAll(async () => {
  site = await startSite();
  const outdir = join(site.folder, 'built');
  await build({
    entryPoints: [join(import.meta.dirname, 'who-am-i.ts')],
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  });
  commands = {
    kubectl: [await findProgram('kubectl'), 'auth', 'whoami', '-o', 'json'],
    ownerscope: [process.execPath, join(outdir, 'who-am-i.mjs')],
  };
  await until(
    'the API server to know its issuer',
    async () => (await ask('kubectl', { user: await oidcUser(site) })).user,
  );
});
test.afterAll(() => site.stop());

function homeWith(setup: Setup): string {
  const home = mkdtempSync(join(site.folder, 'home-'));
  const yaml = stringify(kubeconfigOf(site, setup));
  for (const [name, content] of Object.entries({ config: setup.text?.(yaml) ?? yaml, ...setup.files })) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content, { mode: 0o700 });
  }
  return home;
}

async function run([program, ...args]: string[], home: string, more: object = {}, input = '') {
  const env = { PATH: process.env.PATH, HOME: home, KUBECONFIG: join(home, 'config'), ...more };
  const child = spawn(program!, args, {
    cwd: home,
    env: env as unknown as NodeJS.ProcessEnv,
    timeout: 60_000,
  });
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { isDone: child.exitCode === 0, stdout, stderr };
}

async function ask(tool: Tool, setup: Setup, home = homeWith(setup)) {
  const { isDone, stdout, stderr } = await run(commands[tool], home, setup.env);
  const user = isDone ? JSON.parse(stdout).status.userInfo : undefined;
  // Each token that the provider issues has an ID of its own.
  if (user?.username.includes('#')) delete user.extra;
  return { user, stderr, home };
}

for (const [group, cases] of Object.entries(CASES)) {
  test(`the same outcome and the same user as kubectl: ${group}`, async () => {
    for (const [title, expected, setup] of cases) {
      const [kubectl, ours] = await Promise.all(TOOLS.map(async (tool) => ask(tool, await setup(site))));
      const said = `${title}\nkubectl: ${kubectl!.stderr}\nownerscope: ${ours!.stderr}`;
      const name =
        typeof expected === 'string' ? expected.replace('#', `${site.provider.issuer}#`) : undefined;
      expect.soft(kubectl!.user?.username, said).toBe(name);
      expect.soft(ours!.user, said).toEqual(kubectl!.user);
      if (expected instanceof RegExp) expect.soft(ours!.stderr, said).toMatch(expected);
      for (const token of Object.values(site.cluster.tokens))
        expect.soft(ours!.stderr, title).not.toContain(token);
    }
  });
}

test('a plugin is told what kubectl tells it, and gets the terminal if it may', async () => {
  const answer = credential({ token: site.cluster.tokens.tenant });
  const cluster = {
    'tls-server-name': 'kubernetes.default',
    'disable-compression': true,
    extensions: [
      { name: 'other', extension: { a: 1 } },
      { name: 'client.authentication.k8s.io/exec', extension: { audience: 'prod', port: 1, cache: 'on' } },
    ],
  };
  const script = `echo "$KUBERNETES_EXEC_INFO" > told; if test -t 0; then read code; echo "$code" > typed; else echo > typed; fi; echo '${answer}'`;
  for (const [interactiveMode, typed] of Object.entries({
    Always: '123456',
    IfAvailable: '123456',
    Never: '',
  })) {
    const user = shell(script, { provideClusterInfo: true, interactiveMode });
    const [kubectl, ours] = await Promise.all(
      TOOLS.map(async (tool) => {
        const home = homeWith({ cluster, user });
        const line = commands[tool].map((word) => `'${word}'`).join(' ');
        const { isDone } = await run(['script', '-qec', line, '/dev/null'], home, {}, '123456\n');
        const read = (name: string) => readFileSync(join(home, name), 'utf8').trim();
        return { isDone, told: JSON.parse(read('told')), typed: read('typed') };
      }),
    );
    expect(kubectl).toMatchObject({
      isDone: true,
      typed,
      told: { spec: { cluster: { config: { cache: true } } } },
    });
    expect(ours).toEqual(kubectl);
  }
});

test('a plugin that kuberc bars is not run', async () => {
  const user = shell(`touch ran; echo '${credential({ token: site.cluster.tokens.admin })}'`);
  const barred = await ask('ownerscope', {
    user,
    files: { '.kube/kuberc': 'credentialPluginPolicy: DenyAll' },
  });
  expect(barred.stderr).toContain('DenyAll');
  expect(statSync(join(barred.home, 'ran'), { throwIfNoEntry: false })).toBeUndefined();
});

test('a kubeconfig may come through a pipe', async () => {
  const line = `cat config | KUBECONFIG=/dev/stdin ${commands.ownerscope.join(' ')}`;
  expect((await run(['sh', '-c', line], homeWith({}))).stdout).toContain('"viewer"');
});

test('kubectl and Ownerscope take turns at a refresh token that is good only once', async () => {
  for (const format of [(yaml: string) => `# mine\n${yaml}`, (yaml: string) => JSON.stringify(parse(yaml))]) {
    const home = homeWith({ user: await oidcUser(site), text: format });
    const file = join(home, 'config');
    for (const tool of ['ownerscope', 'kubectl', 'ownerscope'] as const) {
      const before = readFileSync(file, 'utf8');
      expect((await ask(tool, {}, home)).user?.username, tool).toMatch(/#ada$/);
      const after = readFileSync(file, 'utf8');
      if (tool === 'ownerscope') expect([after[0], statSync(file).mode & 0o777]).toEqual([before[0], 0o700]);
      writeFileSync(
        file,
        after.replace(parse(after).users[0].user['auth-provider'].config['id-token'], EXPIRED),
      );
    }
  }
});

test('contexts that share a user share one refresh, also if the kubeconfig cannot be written', async () => {
  const home = homeWith({ user: await oidcUser(site), files: { 'config.lock': '' } });
  const kubeconfig = loadKubeconfig(join(home, 'config'))!;
  const who = () => whoAmI(new KubeClient(kubeconfig, 'here'));
  site.provider.secretsSent.length = 0;
  const names = [...(await Promise.all([who(), who()])), await who()];
  expect(names).toEqual(Array(3).fill(`${site.provider.issuer}#ada`));
  expect(site.provider.secretsSent).toHaveLength(1);
  expect(readFileSync(join(home, 'config'), 'utf8')).toContain(EXPIRED);
});

test('a watch goes over HTTP/2 through each kind of proxy, unless DISABLE_HTTP2 is set', async () => {
  const isMultiplexed = async (cluster: Record<string, unknown>) => {
    const client = new KubeClient(loadKubeconfig(site.cluster.writeKubeconfig({ cluster }))!, 'local');
    const query = { watch: 'true', resourceVersion: '0', timeoutSeconds: '1' };
    const signal = AbortSignal.timeout(60_000);
    expect(await text(await client.stream({ path: '/api/v1/namespaces', query, signal }))).toContain(
      'kube-system',
    );
    client.close();
    return client.pingsStreams;
  };
  const { http, https, socks } = site.proxies;
  const throughProxies = [
    `http://${http.address}`,
    `https://${https.address}`,
    `socks5://${socks.address}`,
  ].map((proxy) =>
    isMultiplexed({
      server: `https://cluster.invalid:${site.ports.api}`,
      'certificate-authority': site.certificates.root.certFile,
      'proxy-url': proxy,
    }),
  );
  expect(await Promise.all(throughProxies)).toEqual([true, true, true]);
  process.env.DISABLE_HTTP2 = 'true';
  expect(await isMultiplexed({}).finally(() => delete process.env.DISABLE_HTTP2)).toBe(false);
});

test('the built command reads a whole cluster through SOCKS, under an intermediate CA', async () => {
  const cluster = {
    server: `https://cluster.invalid:${site.ports.api}`,
    'certificate-authority': site.certificates.intermediate.certFile,
    'proxy-url': `socks5://${site.proxies.socks.address}`,
  };
  const kubeconfig = site.cluster.writeKubeconfig({ cluster });
  const { code, stdout } = await runCli(['scan', '--kubeconfig', kubeconfig, '-o', 'json']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/"gaps": ?\[\]/);
});
