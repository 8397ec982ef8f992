import { afterEach, describe, expect, test, vi } from 'vitest';
import { checkSettings, type Settings } from '@/lib/server/settings';
import { commandFirst, createProgram } from './program';

async function settingsFor(line: string, env: Record<string, string> = {}) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const program = createProgram().configureOutput({ writeErr: () => undefined });
  const serve = program.commands.find((command) => command.name() === 'serve')!;
  serve.configureOutput({ writeErr: () => undefined }).action(checkSettings);
  await program.parseAsync(commandFirst(program, line.split(' ').filter(Boolean)), { from: 'user' });
  return serve.opts<Settings>();
}

afterEach(() => vi.unstubAllEnvs());

test('with nothing given it serves on loopback, without sign-in', async () => {
  expect(await settingsFor('')).toMatchObject({
    host: '127.0.0.1',
    port: 3000,
    stuckAfter: 300_000,
    auth: 'none',
  });
});

test('flags repeat, and may come before the command', async () => {
  expect(await settingsFor('-n serve --context a serve --context b,c --stuck-after 1h30m')).toMatchObject({
    namespace: ['serve'],
    context: ['a', 'b,c'],
    stuckAfter: 5_400_000,
  });
});

test('--from repeats, and its variable is one path', async () => {
  expect(await settingsFor('--from a --from b --whole')).toMatchObject({ from: ['a', 'b'], whole: true });
  expect(await settingsFor('', { OWNERSCOPE_FROM: 'a,b' })).toMatchObject({ from: ['a,b'] });
});

describe('variables', () => {
  test('stand in for flags, and lose to them', async () => {
    const env = {
      OWNERSCOPE_PORT: '81',
      OWNERSCOPE_NAMESPACE: 'a,b',
      OWNERSCOPE_CONTEXT: 'x',
      OWNERSCOPE_ADMIN_GROUP: 'sre, dba',
      OWNERSCOPE_READ_ONLY: '1',
    };
    expect(await settingsFor('--context y', env)).toMatchObject({
      port: 81,
      namespace: ['a', 'b'],
      context: ['y'],
      adminGroup: ['sre', 'dba'],
      readOnly: true,
    });
  });

  test('turn a switch off with false', async () => {
    await expect(settingsFor('--host 0.0.0.0', { OWNERSCOPE_INSECURE_NO_AUTH: 'false' })).rejects.toThrow(
      '--insecure-no-auth',
    );
  });

  test('are named when they are wrong', async () => {
    await expect(settingsFor('', { OWNERSCOPE_AUTH: 'ldap' })).rejects.toThrow(
      /OWNERSCOPE_AUTH.*'ldap'.*oidc/,
    );
  });

  test('do not include the link that Kubernetes makes for a Service named ownerscope', async () => {
    expect(await settingsFor('', { OWNERSCOPE_PORT: 'tcp://127.1.0.7:80' })).toMatchObject({ port: 3000 });
  });
});

test.each([
  ['--whole', /without --from/],
  ['--prot 1', /unknown option '--prot'.*--port/s],
  ['serv', /unknown command 'serv'.*serve/s],
  ['--port 70000', /--port.*'70000'.*0 to 65535/],
  ['--stuck-after 5', /--stuck-after.*'5'.*unit/],
  ['-n Payments', /--namespace.*'Payments'/],
  ['--public-url https://example.com/tools', /--public-url.*no path/],
  ['--auth proxy', /needs --trusted-proxy/],
  ['--auth proxy --trusted-proxy 10.0.0.0/33', /--trusted-proxy.*10.0.0.0\/33/],
  ['--trusted-proxy 127.0.0.1', /without --auth proxy/],
  ['--auth oidc --oidc-client-id x', /--oidc-issuer, --public-url, --session-secret/],
  ['--auth oidc --oidc-issuer http://id.example.com', /needs https/],
  ['--host ::', /--insecure-no-auth/],
  [
    '--database-url mysql://user:hunter2@db',
    /^--database-url must begin with postgres:\/\/ or postgresql:\/\/\.$/,
  ],
])('%s is refused with its reason', async (line, reason) => {
  await expect(settingsFor(line)).rejects.toThrow(reason);
});
