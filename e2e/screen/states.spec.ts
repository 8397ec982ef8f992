import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ownedBy } from '../cluster/objects';
import { freePort } from '../support/ports';
import { expect, test } from './fixtures';
import { Screen } from './screen';

test('a broken kubeconfig is named on the page', async ({ serve, folder, page }) => {
  const kubeconfig = join(folder, 'broken-config');
  writeFileSync(kubeconfig, 'clusters: [');
  const server = await serve(['--kubeconfig', kubeconfig], { waitFor: '/healthz' });
  await page.goto(server.url);
  await expect(page.getByRole('main')).toContainText('broken-config');
  await new Screen(page, server.url).expectAccessible();
});

test('a cluster that is down says why, and the switcher leads to one that is up', async ({
  demo,
  serve,
  page,
}) => {
  const port = await freePort();
  const down = demo.cluster.writeKubeconfig({
    context: 'arn:aws:eks:eu:1:cluster/down',
    cluster: { server: `https://127.0.0.1:${port}` },
  });
  const env = { KUBECONFIG: [down, demo.cluster.kubeconfig].join(delimiter) };
  const server = await serve([], { env, waitFor: '/healthz' });
  const heading = page.getByRole('heading', { name: 'Cannot read arn:aws:eks:eu:1:cluster/down' });
  await page.goto(server.url);
  await expect(heading).toBeVisible();
  await expect(page.getByRole('main')).toContainText(String(port));

  await page.getByRole('button', { name: 'Cluster:' }).click();
  await page.getByRole('option', { name: 'demo' }).click();
  await expect(new Screen(page, server.url).finding('Platform eu-west')).toBeVisible();
  await page.goBack();
  await expect(heading).toBeVisible();
});

test('an empty namespace that is only partly readable is not called empty', async ({ demo, serve, page }) => {
  const s = await demo.cluster.namespace('vacant');
  const rule = { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list', 'watch'] };
  await s.grant('Role', 'viewer', { kind: 'User', name: 'viewer' }, [rule]);
  const kubeconfig = demo.cluster.writeKubeconfig({ user: 'viewer' });
  await page.goto((await serve(['--kubeconfig', kubeconfig, '-n', 'vacant'])).url);
  await expect(page.getByRole('main')).toContainText(
    'No object was found in vacant, but not every kind could be read.',
  );
});

test('gaps are listed, a cluster without findings opens on its overview, and a restart is survived', async ({
  demo,
  serve,
  page,
}) => {
  const s = await demo.cluster.namespace('partial');
  const rule = { apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'list', 'watch'] };
  await s.grant('Role', 'viewer', { kind: 'User', name: 'viewer' }, [rule]);
  const owner = await s.configMap('owner');
  await s.configMap('before', ownedBy(owner));
  const server = await serve([
    '--kubeconfig',
    demo.cluster.writeKubeconfig({ user: 'viewer' }),
    '-n',
    'partial',
  ]);
  const ui = new Screen(page, server.url);
  const light = page.getByTitle('What Ownerscope can see');

  await page.goto(server.url);
  await expect(page.getByRole('heading', { name: 'Nothing found so far' })).toBeVisible();
  await page.getByRole('button', { name: /1 of \d+ kinds/ }).click();
  await expect(ui.dialog).toContainText(/forbidden.*Secret in partial/);
  await ui.expectAccessible();
  await page.keyboard.press('Escape');
  await page.getByRole('region', { name: 'Owner trees' }).getByRole('link').click();
  await expect(ui.card('ConfigMap', 'before')).toBeVisible();

  await server.stop();
  await expect(light).toHaveText(/^Stale/);
  await expect(page.getByRole('complementary')).toContainText('No connection to the Ownerscope server');
  await expect(ui.card('ConfigMap', 'before')).toBeVisible();

  await s.configMap('meanwhile', ownedBy(owner));
  await server.start();
  await expect(ui.card('ConfigMap', 'meanwhile')).toBeVisible();
  await expect(light).toHaveText(/^Live/);
  await expect(page.getByRole('complementary')).toBeHidden();
});
