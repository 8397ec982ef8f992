import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import { auditEndpoint } from '@/lib/model/api/audit';
import { incidentMarkdownEndpoint } from '@/lib/model/api/incidents';
import { manifestEndpoint, savedManifestsEndpoint } from '@/lib/model/api/manifests';
import { runbookEndpoint } from '@/lib/model/api/runbooks';
import { expect, test } from '../fixtures';
import { Client } from '../incidents/client';
import { stageSixBlockers } from '../scenarios/45-six-blockers';
import { Screen } from '../screen/screen';
import { runCli } from '../support/product';

// Each has a control plane of its own, and waits a minute for its Pod collector.
test.describe.configure({ mode: 'parallel', timeout: 480_000 });

const STEPS = [
  /Delete APIService v1.metrics.acme.io/,
  /Delete Node node-7/,
  /Delete ValidatingWebhookConfiguration payments/,
  /dns.acme.io\/cleanup from 50 Records/,
  /kafka.acme.io\/cleanup from 90 Topics/,
  /pg.acme.io\/cleanup from 60 Databases/,
];

function externalIdsIn(yaml: string): string[] {
  return parseAllDocuments(yaml).flatMap((document) => document.toJS().spec?.externalId ?? []);
}

test('a namespace with six blockers is cleared from the page, with one review and one phrase', async ({
  startCluster,
  serve,
  page,
}) => {
  const cluster = await startCluster();
  const { s, namespace, bystander, claim } = await stageSixBlockers(cluster);
  const server = await serve(['--kubeconfig', cluster.kubeconfig, '--stuck-after', '5s']);
  const [ui, client] = [new Screen(page, server.url), new Client(server, cluster)];
  await ui.open(namespace);
  const runbook = ui.section('Runbook');
  const steps = runbook.getByRole('list', { name: 'Steps' }).locator('> li');
  await expect(steps).toHaveText(STEPS);
  await expect(runbook).toContainText(
    /The data of PersistentVolumeClaim data.*Clean-up is skipped for 200 objects/,
  );
  const incident = await client.share(namespace);

  await test.step('a step opens its evidence, and can be left out', async () => {
    await steps.nth(4).getByRole('button').first().click();
    await expect(steps.nth(4).getByRole('list', { name: 'Evidence' })).toContainText('kafka-operator');
    await ui.expectAccessible();
    await runbook.getByLabel('Leave this step out').check();
    await expect(runbook).toContainText('the deletion does not finish');
    await expect(runbook.getByRole('button', { name: 'Run 5 steps' })).toBeDisabled();
    await runbook.getByLabel('Leave this step out').uncheck();
    await expect(runbook).toContainText('finishes the deletion');
  });

  await runbook.getByLabel('to confirm').fill('payments');
  await runbook.getByRole('button', { name: 'Run 6 steps' }).click();
  await expect(ui.dialog).toContainText('Waiting for Kubernetes to finish with Pod ledger');
  await expect(ui.dialog).toContainText('it has left the cluster', { timeout: 400_000 });
  expect(await s.isGone(namespace)).toBe(true);
  expect((await s.get(bystander)).metadata).toEqual(bystander.metadata);

  const [file] = await Promise.all([
    page.waitForEvent('download'),
    ui.dialog.getByRole('button', { name: 'Download', exact: true }).click(),
  ]);
  expect(externalIdsIn(readFileSync(await file.path(), 'utf8'))).toHaveLength(200);
  expect(await client.call(manifestEndpoint, { uid: claim.metadata.uid })).toMatchObject({
    manifest: { spec: { volumeName: 'payments-data' } },
  });

  await page.goto(`${server.url}/incidents/${incident}`);
  await expect(page.getByRole('region', { name: 'Runbook that was run' }).getByRole('listitem')).toHaveText(
    STEPS,
  );
  const markdown = await client.call(incidentMarkdownEndpoint, { id: incident });
  expect(markdown).toMatch(/## Runbook: [^]*90 Topics \| 90 done/);
  expect(markdown).not.toContain('outside-');

  await page.goto(`${server.url}/audit?q=kafka-17`);
  await page.getByRole('list', { name: 'writes' }).locator('summary').click();
  await page.getByRole('button', { name: 'Show', exact: true }).click();
  await expect(page.locator('pre')).toContainText('externalId: outside-17');
});

test('one `fix` clears it too, into the audit log of a running server', async ({ startCluster, serve }) => {
  const cluster = await startCluster();
  const { s, namespace, bystander } = await stageSixBlockers(cluster);
  const server = await serve(['--kubeconfig', cluster.kubeconfig]);
  const client = new Client(server, cluster);
  const env = { KUBECONFIG: cluster.kubeconfig, OWNERSCOPE_DATA_DIR: server.dataDir };
  const run = (line: string) => runCli(line.split(' '), env);

  expect((await run('why ns/payments')).stdout).toContain('ownerscope fix namespace/payments');
  const planned = JSON.parse((await run('fix ns/payments --dry-run -o json')).stdout);
  expect(planned.steps.map(({ summary }: { summary: string }) => summary)).toEqual(
    STEPS.map((step) => expect.stringMatching(step)),
  );
  const goal = { type: 'unstick', uid: namespace.metadata.uid } as const;
  expect(await client.call(runbookEndpoint, { body: { goal } })).toMatchObject({
    complete: true,
    digest: planned.digest,
  });
  for (const line of ['fix ns/payments', 'fix ns/payments --confirm yes'])
    expect(await run(line)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('give --confirm payments'),
    });
  expect((await client.call(auditEndpoint)).items).toEqual([]);

  const { code, stderr } = await run('fix ns/payments --confirm payments');
  expect(stderr).toMatch(/Step 1 of 6[^]*Waiting for Kubernetes[^]*90 of 90 done[^]*Done\./);
  expect([code, await s.isGone(namespace)]).toEqual([0, true]);
  expect((await s.get(bystander)).metadata).toEqual(bystander.metadata);
  const { items } = await client.call(auditEndpoint, { query: { limit: 1000, outcome: 'done' } });
  expect(items).toHaveLength(203);
  const query = { batch: items[0]!.batch, form: 'apply' } as const;
  expect(externalIdsIn(await client.call(savedManifestsEndpoint, { query }))).toHaveLength(200);
});
