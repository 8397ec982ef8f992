import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { kubercRefusal } from './kuberc';

const HOME = mkdtempSync(join(tmpdir(), 'ownerscope-kuberc-'));
afterAll(() => rmSync(HOME, { recursive: true }));
const [PATH, OTHER] = [join(HOME, 'bin'), join(HOME, 'other')];
for (const folder of [PATH, OTHER, join(HOME, '.kube')]) mkdirSync(folder);
for (const folder of [PATH, OTHER]) writeFileSync(join(folder, 'login'), '', { mode: 0o700 });
symlinkSync(join(PATH, 'login'), join(PATH, 'alias'));

const allowing = (entry: string) =>
  `credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: [{${entry}}]`;

function mayRun(kuberc: string, command: string, env = {}): boolean {
  writeFileSync(join(HOME, '.kube', 'kuberc'), kuberc);
  return kubercRefusal(command, { HOME, PATH, ...env }) === undefined;
}

it.each([
  ['aliases: []', 'login', true],
  ['credentialPluginPolicy: AllowAll', 'login', true],
  ['credentialPluginPolicy: DenyAll', 'login', false],
  ['credentialPluginPolicy: Allowlist', 'login', false],
  ['credentialPluginPolicy: allowall', 'login', false],
  ['credentialPluginAllowlist: [{name: login}]', 'login', false],
  [allowing('name: login'), 'login', true],
  [allowing('command: login'), join(PATH, 'login'), true],
  [allowing(`command: ${PATH}/login`), 'login', true],
  [allowing('command: login'), join(OTHER, 'login'), false],
  [allowing('command: login'), 'alias', false],
  [allowing('command: absent'), 'missing', false],
])('under %j, %s may run: %s', (kuberc, command, expected) => {
  expect(mayRun(kuberc, command)).toBe(expected);
});

it('is moved or switched off by the variables of kubectl', () => {
  const deny = 'credentialPluginPolicy: DenyAll';
  expect(mayRun(deny, 'login', { KUBERC: 'off' })).toBe(true);
  expect(mayRun(deny, 'login', { KUBECTL_KUBERC: 'false' })).toBe(true);
  writeFileSync(join(HOME, 'named'), deny);
  expect(mayRun('', 'login', { KUBERC: join(HOME, 'named') })).toBe(false);
  expect(() => mayRun('', 'login', { KUBERC: join(HOME, 'absent') })).toThrow('absent');
});
