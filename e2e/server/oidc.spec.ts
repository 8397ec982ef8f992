import type { Page } from '@playwright/test';
import type { KubeObject } from '../cluster/objects';
import { expect, test } from '../fixtures';
import { CLIENT, startProvider } from '../support/identity-provider';
import { Server } from '../support/product';
import { Client, inCluster } from './client';
import { everything, heldConfigMap, HOLD } from './staging';

const MANY_GROUPS = Array.from({ length: 150 }, (_, index) => `engineering-platform-team-${index}`);
const ACCOUNTS = {
  tenant: {
    email: 'tenant@example.com',
    email_verified: true,
    groups: ['system:masters', ...MANY_GROUPS, 'oidc-team'],
  },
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

async function signIn(page: Page, account: string) {
  await page.getByLabel('Account').fill(account);
  await page.getByRole('button', { name: 'Continue' }).click();
  await page.waitForURL(`${server.url}/**`);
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
