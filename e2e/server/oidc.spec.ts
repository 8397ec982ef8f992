import type { Page } from '@playwright/test';
import type { KubeObject } from '../cluster/objects';
import { expect, test } from '../fixtures';
import { certificate } from '../support/certificates';
import { CLIENT, startProvider } from '../support/identity-provider';
import { freePort } from '../support/ports';
import { Server } from '../support/product';
import { startHttpProxy } from '../support/proxies';
import { Client, inCluster } from './client';
import { everything, heldConfigMap, HOLD, release } from './staging';

const MANY_GROUPS = Array.from({ length: 150 }, (_, index) => `engineering-platform-team-${index}`);
const ACCOUNTS = {
  tenant: {
    email: 'tenant@example.com',
    email_verified: true,
    groups: ['system:masters', ...MANY_GROUPS, 'oidc-team'],
  },
  loner: {},
  unverified: { email: 'tenant@example.com', email_verified: false },
};

let server: Server;
let provider: Awaited<ReturnType<typeof startProvider>>;
let flags: string[];
let held: KubeObject;

test.beforeAll(async ({ cluster }) => {
  const stage = await cluster.namespace('oidc');
  held = await heldConfigMap(stage, 'ledger');
  await stage.grant('Role', 'team', { kind: 'Group', name: 'oidc-team' }, everything('get', 'list'));
  // The provider has to know the dashboard's address, which is known once that has started.
  server = await Server.start(['--kubeconfig', cluster.kubeconfig], { waitFor: '/healthz' });
  await server.stop();
  provider = await startProvider([`${server.url}/auth/callback`], ACCOUNTS);
  flags = [
    ...[
      '--kubeconfig',
      cluster.kubeconfig,
      '--stuck-after',
      '1s',
      '--public-url',
      server.url,
      '--auth',
      'oidc',
    ],
    ...[
      '--oidc-issuer',
      provider.issuer,
      '--oidc-client-id',
      CLIENT.id,
      '--oidc-client-secret',
      CLIENT.secret,
    ],
    ...['--session-secret', 's'.repeat(32), '--log-level', 'debug'],
  ];
  await server.start(flags);
});

test.afterAll(async () => {
  provider.stop();
  await server.dispose();
});

async function signIn(page: Page, account: string, url = server.url) {
  await page.getByLabel('Account').fill(account);
  await page.getByRole('button', { name: 'Continue' }).click();
  await page.waitForURL(`${url}/**`);
}

test('a link survives the sign-in, any replica knows the user, and they can sign out', async ({
  page,
  context,
  serve,
}) => {
  const link = `${server.url}/?cluster=local&uid=${held.metadata.uid}`;
  await page.goto(link);
  await signIn(page, 'tenant');
  await expect(page).toHaveURL(link);
  await expect(page.getByText(HOLD).first()).toBeVisible();

  const cookies = (await context.cookies(server.url)).filter(({ name }) =>
    name.startsWith('ownerscope-session'),
  );
  expect(cookies.length).toBeGreaterThan(1);
  expect(cookies.every(({ httpOnly }) => httpOnly)).toBe(true);
  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join('; ');
  const replica = new Client((await serve(flags)).url);
  const { json: session } = await replica.with({ cookie }).get('/api/v1/session');
  expect(session).toMatchObject({ user: 'tenant@example.com', groups: [...MANY_GROUPS, 'oidc-team'].sort() });
  expect((await replica.with({ cookie }).get(inCluster())).json.restricted).toBe(true);
  expect(
    (await replica.with({ cookie: cookie.replace(/.{8}$/, 'AAAAAAAA') }).get('/api/v1/session')).status,
  ).toBe(401);
  expect(server.logs()).not.toMatch(/code=|odd-characters/);

  await page.getByRole('button', { name: /tenant@example\.com/ }).click();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'You are signed out' })).toBeVisible();
  expect((await page.request.get(`${server.url}/api/v1/clusters`)).status()).toBe(401);
});

test('notes that are being typed outlast the end of a sign-in', async ({ page, context }) => {
  await page.goto(`${server.url}/?cluster=local&uid=${held.metadata.uid}`);
  await signIn(page, 'tenant');
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await page.getByRole('link', { name: 'Open incident' }).click();
  await page.getByRole('button', { name: 'Edit title and notes' }).click();
  await page.getByRole('textbox', { name: 'Notes' }).fill('Paged the on-call');
  await context.clearCookies();
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('dialog').getByRole('link', { name: 'Sign in again' }).click();
  await signIn(page, 'tenant');
  await expect(page.getByRole('textbox', { name: 'Notes' })).toHaveValue('Paged the on-call');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.getByText('Paged the on-call')).toBeVisible();
});

test('sign-in leads to no other site', async ({ page }) => {
  await page.goto(
    `${server.url}/auth/sign-in?next=${encodeURIComponent(provider.issuer.replace('http:', ''))}`,
  );
  await signIn(page, 'tenant');
  expect(new URL(page.url()).origin).toBe(server.url);
});

test('an unverified address is refused, and so is a callback that this browser did not begin', async ({
  page,
}) => {
  await page.goto(server.url);
  await signIn(page, 'unverified');
  await expect(page.getByText('has not verified the address')).toBeVisible();
  await page.goto(`${server.url}/auth/callback?code=borrowed&state=borrowed`);
  await expect(page.getByText('began in another browser')).toBeVisible();
  expect((await page.request.get(`${server.url}/api/v1/session`)).status()).toBe(401);
});

test('a provider that advertises both ways of sending the secret may take either, as Google does', async ({
  browser,
}) => {
  for (const [refuses, sent] of [
    ['basic', ['basic', 'post']],
    ['basic', ['post']],
    ['post', ['post', 'basic']],
  ] as const) {
    Object.assign(provider, { refuses, secretsSent: [] });
    const page = await browser.newPage();
    await page.goto(`${server.url}/auth/sign-in?next=/api/v1/session`);
    await signIn(page, 'tenant');
    await expect(page.getByText('tenant@example.com')).toBeVisible();
    expect(provider.secretsSent).toEqual(sent);
    await page.close();
  }
  provider.refuses = undefined;
});

test('the provider is reached through HTTPS_PROXY, and trusted by the system’s store', async ({
  serve,
  folder,
}) => {
  const root = certificate(folder, 'root');
  const tls = certificate(folder, 'provider', { by: root, hosts: 'DNS:id.invalid' });
  const hidden = await startProvider([`${server.url}/auth/callback`], {}, { tls, host: 'id.invalid' });
  const proxy = await startHttpProxy();
  const begin = async (env: object) => {
    const options = {
      env: { HTTPS_PROXY: proxy.address, ...env } as unknown as NodeJS.ProcessEnv,
      waitFor: '/healthz',
    };
    return new Client((await serve([...flags, '--oidc-issuer', hidden.issuer], options)).url).get(
      '/auth/sign-in',
    );
  };
  const [trusting, wary] = await Promise.all([begin({ SSL_CERT_FILE: root.certFile }), begin({})]);
  hidden.stop();
  proxy.stop();
  expect(trusting.headers.location).toContain(`${hidden.issuer}/auth?`);
  expect(wary.json.detail).toMatch(/certificate.*NODE_EXTRA_CA_CERTS/);
});

test('where rights are bound to the issuer’s prefix, each refusal names --user-prefix, and that mends it', async ({
  cluster,
  serve,
  page,
  context,
}) => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const own = await startProvider([`${url}/auth/callback`], ACCOUNTS);
  const advice = `--user-prefix '${own.issuer}#'`;
  for (const name of ['loner', 'tenant'])
    await cluster
      .in('oidc')
      .grant('Role', name, { kind: 'User', name: `${own.issuer}#${name}` }, everything('*'));
  const bySubject = [
    ...flags,
    '--oidc-issuer',
    own.issuer,
    '--public-url',
    url,
    '--oidc-username-claim',
    'sub',
  ];
  const unprefixed = await serve(bySubject, { port });
  const signedIn = async (account: string) => {
    await context.clearCookies();
    await page.goto(`${url}/auth/sign-in?next=/api/v1/session`);
    await signIn(page, account, url);
    const cookie = (await context.cookies(url)).map(({ name, value }) => `${name}=${value}`).join('; ');
    return new Client(url, { cookie });
  };
  const [loner, tenant] = [await signedIn('loner'), await signedIn('tenant')];
  own.stop();
  expect(unprefixed.logs()).toContain(advice);
  expect((await loner.get(inCluster('/findings'))).json.detail).toContain(advice);
  expect((await tenant.plan(release(held))).refusal).toContain(advice);

  await unprefixed.stop();
  await unprefixed.start([...bySubject, '--user-prefix', `${own.issuer}#`]);
  expect(await loner.plan(release(held))).toMatchObject({ allowed: true });
});
