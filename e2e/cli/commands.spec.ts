import { gunzipSync } from 'node:zlib';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ControlPlane } from '../cluster/control-plane';
import { stageOrphan } from '../demo/leftovers';
import { stagePlatformChain } from '../demo/platform-chain';
import { expect, test } from '../fixtures';
import { freePort } from '../support/ports';
import { runCli } from '../support/product';

// One cluster, which is healthy at first and gets worse.
test.describe.configure({ mode: 'serial' });
let cluster: ControlPlane;
test.beforeAll(async () => {
  cluster = await ControlPlane.start();
});
test.afterAll(() => cluster.stop());

function run(line: string, env = {}) {
  return runCli([...line.split(' '), '--stuck-after', '0s'], { KUBECONFIG: cluster.kubeconfig, ...env });
}

test('scan exits 0 on a healthy cluster, and 2 where it cannot see', async () => {
  const clean = await run('scan');
  expect(clean).toMatchObject({ code: 0, stderr: 'Reading local…\n' });
  expect(clean.stdout).toMatch(/^No findings in \d+ objects of local\.\n$/);

  const blind = await run('scan', { KUBECONFIG: cluster.writeKubeconfig({ user: 'viewer' }) });
  expect(blind.code).toBe(2);
  expect(blind.stdout).toMatch(/^Inconclusive.*The scan is incomplete.*Forbidden/s);
  expect(blind.stdout).not.toContain('No findings');
});

test('a cluster that is down is an error, and does not hide another', async () => {
  const down = cluster.writeKubeconfig({
    context: 'down',
    cluster: { server: `https://127.0.0.1:${await freePort()}` },
  });
  const { code, stdout, stderr } = await run('scan --context down --context local', {
    KUBECONFIG: [down, cluster.kubeconfig].join(delimiter),
  });
  expect(code).toBe(2);
  expect(stderr).toContain('error: down: ');
  expect(stdout).toContain('objects of local');
});

test('--fail-on sets the severity that fails a scan', async () => {
  await stageOrphan(cluster);
  expect(await run('scan')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/info +orphan +search +ReplicaSet/),
  });
  expect((await run('scan --fail-on info')).code).toBe(1);
});

test('scan prints what the findings route answers', async ({ serve }) => {
  await stagePlatformChain(cluster, async () => {});
  const scan = await run('scan -o json');
  expect(scan.code).toBe(1);
  const server = await serve(['--kubeconfig', cluster.kubeconfig, '--stuck-after', '0s']);
  const answer = await (await fetch(`${server.url}/api/v1/clusters/local/findings`)).json();
  // Only a server knows when it first saw each.
  expect(JSON.parse(scan.stdout).items).toEqual(
    answer.items.map((item: object) => ({ ...item, firstSeen: undefined })),
  );

  expect((await run('scan -o markdown')).stdout).toMatch(
    /^\| \w+ \| stuck-deletion \| \\- \| Platform eu-west \|.* dead: `db/m,
  );
});

test('why prints the chain, the verdict and the fix', async () => {
  const { code, stdout } = await run('why platforms.platform.example.com/eu-west');
  expect(code).toBe(0);
  expect(stdout.replace(/ for \d+ [sm]/g, '')).toContain(
    [
      'Platform/eu-west  stuck, terminating',
      '└─ Tenant/acme  stuck, terminating',
      '   └─ Database/orders in acme  stuck, terminating',
      '      └─ finalizer db.example.com/cleanup  dead',
    ].join('\n'),
  );
  expect(stdout).toMatch(/Lease db-operator-leader.*Fix: /s);
});

test('why looks beyond -n for the controller, and falls back to it without wider rights', async () => {
  const verdictOf = async (env = {}) =>
    JSON.parse((await run('-n acme why database orders -o json', env)).stdout).deletion.causes[0].verdict;
  expect(await verdictOf()).toBe('dead');

  const rules = [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] }];
  await cluster.in('acme').grant('Role', 'tenant', { kind: 'User', name: 'tenant' }, rules);
  expect(await verdictOf({ KUBECONFIG: cluster.writeKubeconfig({ user: 'tenant' }) })).toBe('unknown');
});

test('dump writes a file that scan and why read', async ({ folder }) => {
  const path = join(folder, 'acme.json.gz');
  expect(await run(`dump -n acme --file ${path}`)).toMatchObject({ code: 0, stdout: '' });
  const saved = JSON.parse(gunzipSync(readFileSync(path)).toString());
  expect(saved).toMatchObject({ format: 'ownerscope-dump', version: 1, cluster: 'local' });
  expect(new Set(saved.objects.map(({ namespace }) => namespace))).toEqual(new Set([undefined, 'acme']));
  expect((await run(`scan --from ${path}`)).stdout).toContain('limited to acme');
  expect((await run(`why tenant/acme --from ${path}`)).stdout).toContain('Database/orders');
});
