import { expect, test } from '../fixtures';
import { Child } from '../support/child';
import { CLIENT, startProvider } from '../support/identity-provider';
import { freePort } from '../support/ports';
import { findProgram } from '../support/programs';
import { Client, inCluster } from './client';
import { everything, heldConfigMap, HOLD, release } from './staging';

const ACCOUNTS = {
  'id-4711': { email: 'ada@example.com', email_verified: true, groups: ['system:masters', 'sre'] },
};

test('behind a real oauth2-proxy, a user signs in, follows changes and fixes, and cannot name another', async ({
  cluster,
  serve,
  page,
  context,
}) => {
  const stage = await cluster.namespace('oauth2-proxy');
  const held = await heldConfigMap(stage, 'ledger');
  await stage.grant('Role', 'ada', { kind: 'User', name: 'ada@example.com' }, everything('*'));
  const address = `127.0.0.1:${await freePort()}`;
  const url = `http://${address}`;
  const provider = await startProvider([`${url}/oauth2/callback`], ACCOUNTS);
  const server = await serve([
    ...['--kubeconfig', cluster.kubeconfig, '--stuck-after', '1s', '--public-url', url],
    ...['--auth', 'proxy', '--trusted-proxy', '127.0.0.1/32'],
  ]);
  const flags = [
    ...['--provider=oidc', `--oidc-issuer-url=${provider.issuer}`, '--code-challenge-method=S256'],
    ...[`--client-id=${CLIENT.id}`, `--client-secret=${CLIENT.secret}`, `--cookie-secret=${'c'.repeat(32)}`],
    ...[`--http-address=${address}`, `--redirect-url=${url}/oauth2/callback`, '--cookie-secure=false'],
    ...['--email-domain=*', '--skip-provider-button'],
    // Those that docs/deployment.md gives.
    ...[`--upstream=${server.url}`, '--prefer-email-to-user', '--api-route=^/api/'],
  ];
  const proxy = new Child(await findProgram('oauth2-proxy'), flags, { env: {} as NodeJS.ProcessEnv });
  try {
    await proxy.ready(async () => (await fetch(`${url}/ping`)).ok);
    expect((await new Client(url).as('admin').get('/api/v1/session')).status).toBe(401);

    const link = `${url}/?cluster=local&uid=${held.metadata.uid}`;
    await page.goto(link);
    await page.getByLabel('Account').fill('id-4711');
    await page.getByRole('button', { name: 'Continue' }).click();
    await expect(page).toHaveURL(link);
    await expect(page.getByText(HOLD).first()).toBeVisible();
    // It arrives by the event stream alone.
    await heldConfigMap(stage, 'latecomer', 'late.example.com/hold');
    await expect(page.getByText('latecomer').first()).toBeVisible();

    const cookie = (await context.cookies(url)).map(({ name, value }) => `${name}=${value}`).join('; ');
    const ada = new Client(url, { cookie, origin: url }).as('admin', 'platform');
    expect((await ada.get('/api/v1/session')).json).toMatchObject({
      user: 'ada@example.com',
      groups: ['sre'],
    });
    expect((await ada.get(inCluster())).json.restricted).toBe(true);
    expect((await ada.perform(release(held))).json.results).toMatchObject([{ outcome: 'done' }]);
    expect((await ada.get('/api/v1/audit')).json.items).toMatchObject([{ user: 'ada@example.com' }]);
  } finally {
    await proxy.stop();
    provider.stop();
  }
});
