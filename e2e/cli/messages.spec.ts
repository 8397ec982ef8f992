import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json, list, object } from '@/lib/dump/testing/saved';
import { expect, test } from '../fixtures';
import { runCli } from '../support/product';

const SAMPLE = join(import.meta.dirname, '..', '..', 'lib', 'dump', 'sample.json');
const FOREGROUND = { deletionTimestamp: '2026-03-01T09:00:00Z', finalizers: ['foregroundDeletion'] };

function run(line: string, env = {}) {
  return runCli(line.split(' '), { OWNERSCOPE_FROM: SAMPLE, ...env });
}

function configMap(name: string, owner: string, metadata = {}) {
  const reference = { apiVersion: 'v1', kind: 'ConfigMap', name: owner, uid: `uid-ConfigMap-shop/${owner}` };
  const ownerReferences = [{ ...reference, blockOwnerDeletion: true }];
  return object('v1 ConfigMap', `shop/${name}`, { ...FOREGROUND, ownerReferences, ...metadata });
}

for (const [line, message] of [
  ['why deploy/wbe', 'Deployment "wbe" was not found. Did you mean: deployment/web -n storefront'],
  [
    'why deploy/web -n payments',
    'not found in namespace payments. Did you mean: deployment/web -n storefront',
  ],
  ['why deplyment/web', 'Did you mean: deployment/web'],
  ['why pod/eu-west', 'Did you mean: platform/eu-west'],
  ['why deploy/api', '3 objects are named deploy/api. Choose one: deployment/api -n team-maps'],
  ['why deploy/web --exclude-kind deploy', 'was not seen, but may exist'],
  ['why web', '"web" is not KIND/NAME'],
  ['scan -o yaml', "'yaml' is invalid. Allowed choices are table, json, markdown"],
  ['scan --fail-no info', "unknown option '--fail-no'"],
  ['dump --file /no-such-folder/dump.json', '/no-such-folder/dump.json cannot be written'],
]) {
  test(`\`${line}\` says what is wrong`, async () => {
    expect(await run(line)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  });
}

test('with no kubeconfig a scan is an error, never a scan of the sample', async () => {
  expect(await runCli(['scan'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No kubeconfig was found'),
  });
});

test('a scan that breaks in the background does not exit as one with findings does', async ({ folder }) => {
  const fault = join(folder, 'fault.cjs');
  writeFileSync(fault, `process.stdin.once('newListener', () => Promise.reject(new Error('A fault')));`);
  expect(await run('scan --from -', { NODE_OPTIONS: `--require "${fault}"` })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('A fault'),
  });
});

test('-n leaves out the trouble of other namespaces, and a limit that names nothing is pointed out', async () => {
  expect((await run('scan -n preview-4182')).stdout).toContain('Namespace preview-4182');
  const { stdout, stderr } = await run('scan -n storefront -n storfront --exclude-kind Secert');
  expect(stdout).not.toContain('preview-4182');
  expect(stderr.match(/^warning: .*/gm)).toEqual([
    'warning: There is no namespace storfront. Check -n.',
    'warning: No kind is named Secert. Check --exclude-kind.',
  ]);
});

test('why takes names as kubectl does', async () => {
  for (const name of [
    'deploy/web',
    'Deployments.apps/web',
    'deployments.v1.apps/web',
    'deployment web -n storefront',
  ]) {
    expect((await run(`why ${name}`)).stdout).toContain('Deployment/web in storefront  not being deleted');
  }
});

test('colour is for terminals, or where it is asked for', async () => {
  expect((await run('why ns/preview-4182')).stdout).not.toContain('\x1b');
  expect((await run('why ns/preview-4182', { FORCE_COLOR: '1' })).stdout).toContain('\x1b[33mdown');
});

test('the tree ends at a deadlock, folds like objects, and keeps names as text', async ({ folder }) => {
  const finalizers = ['example.com/\x1b]0;title\x07|<b>'];
  const held = Array.from({ length: 9 }, (_, index) => configMap(`x-${index}`, 'right', { finalizers }));
  const from = { OWNERSCOPE_FROM: join(folder, 'cycle.json'), OWNERSCOPE_STUCK_AFTER: '0s' };
  writeFileSync(
    from.OWNERSCOPE_FROM,
    json(list([configMap('left', 'right'), configMap('right', 'left'), ...held])),
  );

  const { stdout } = await run('why cm/left', from);
  expect(stdout).toContain('ConfigMap/left  again: a deadlock');
  expect(stdout).toContain('└─ 7 more ConfigMaps');
  expect(stdout).toContain('finalizer example.com/ ]0;title |<b>');
  expect((await run('scan -o markdown', from)).stdout).toContain(String.raw`title \|\<b\>`);
});

test('no command lets a name drive the terminal', async ({ folder }) => {
  const name = 'evil\x1b]0;title\x07\u009b2J\u202e';
  const role = object('rbac.authorization.k8s.io/v1 Role', `shop/${name}`, {
    ...FOREGROUND,
    finalizers: ['example.com/hold'],
  });
  const from = { OWNERSCOPE_FROM: join(folder, 'role.json'), OWNERSCOPE_STUCK_AFTER: '0s' };
  writeFileSync(from.OWNERSCOPE_FROM, json(list([role])));
  const lines = ['why role/evil', `why role/${name}`, `why role/${name} -o json`];
  for (const line of [...lines, ...['table', 'json', 'markdown'].map((format) => `scan -o ${format}`)]) {
    const { stdout, stderr } = await run(line, from);
    expect(stdout + stderr, line).toContain(']0;title');
    expect((stdout + stderr).replaceAll('\n', ''), line).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  }
});
