import type { Plan } from '@/lib/model/actions/plan';
import { Runbooks } from '@/lib/runbooks/runbooks';
import { Operator } from '../actions/operator';
import { ownedBy } from '../cluster/objects';
import { runController } from '../diagnosis/little-controller';
import { expect, test } from '../fixtures';
import { flagsFor } from '../incidents/staging';
import { Screen } from '../screen/screen';
import { runCli } from '../support/product';
import { until } from '../support/until';
import { installOperator } from './helm-operator';

test('a plain `helm uninstall` hangs, as `what-if` forecast', async ({ cluster, folder }) => {
  const { s, helm, theirs, bundled, stopped } = await installOperator(cluster, folder, 'careless');
  const env = { KUBECONFIG: cluster.kubeconfig };
  const manifest = await helm('get', 'manifest', 'careless', '--namespace', 'careless');
  const piped = await runCli('what-if -f - -o json'.split(' '), env, manifest);
  const { forecast, harms, warnings }: Plan = JSON.parse(piped.stdout);
  expect([piped.code, harms]).toEqual([1, ['hang', 'abandoned-finalizer']]);
  expect(forecast.stuck.map(({ name }) => name)).toEqual(['bundled']);
  expect(warnings.join()).toContain('Widget theirs');
  expect(await runCli('what-if --release careless'.split(' '), env)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Not safe: something would hang'),
  });
  expect((await runCli(['what-if', `widgets.${s.group}/theirs`], env)).code).toBe(0);

  await helm('uninstall', 'careless', '--namespace', 'careless');
  await stopped;
  expect(await s.isTerminating(bundled)).toBe(true);
  expect((await s.get(theirs)).metadata.finalizers).toHaveLength(1);
});

test('the runbook’s order leaves nothing terminating', async ({ cluster, folder }) => {
  const { s, helm, stopped } = await installOperator(cluster, folder, 'careful');
  const env = { KUBECONFIG: cluster.kubeconfig };
  const { code, stdout, stderr } = await runCli(
    'uninstall --release careful --confirm careful'.split(' '),
    env,
  );
  expect(stdout).toMatch(
    /1\. Delete 2 Widgets[^]*2\. Wait for[^]*3\. Delete ValidatingWebhookConfiguration[^]*--add crds[^]*5\. Uninstall Helm release/,
  );
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/Wait for Deployment careful[^]*helm uninstall careful/),
  ]);
  expect((await runCli('what-if --release careful'.split(' '), env)).code).toBe(0);

  await helm(.../helm (.*)/.exec(stderr)![1]!.split(' '));
  await stopped;
  const left = async () =>
    (await cluster.api.everything()).filter(
      ({ metadata }) => metadata.deletionTimestamp && metadata.namespace?.startsWith('careful'),
    );
  await expect.poll(left).toEqual([]);
  expect((await cluster.api.request('GET', `/apis/${s.group}/v1/widgets`)).items).toEqual([]);
});

test('a controller that no tool installed is uninstalled from the page, with its CRD if that is added', async ({
  cluster,
  serve,
  page,
}) => {
  const s = await cluster.namespace('by-hand');
  const crd = await s.crd('Widget');
  const deployment = await s.running('widget-operator', [`widgets.${s.group}`]);
  const widget = await s.cr('Widget', 'one');
  const controller = await runController(
    s,
    'widget-operator',
    (await s.podsOf('widget-operator'))[0]!.metadata.name!,
  );
  await until('its finalizer', async () => (await s.get(widget)).metadata.finalizers);
  const ui = new Screen(page, (await serve(flagsFor(cluster))).url);

  await ui.open(deployment);
  await ui.details.getByRole('button', { name: 'Is it safe to uninstall?' }).click();
  await expect(ui.dialog).toContainText(/Delete Widget one.*Wait for.*may lose data.*It consists of \(4\)/);
  await ui.expectAccessible();
  await ui.dialog.getByLabel('Delete its CRDs').check();
  const run = ui.dialog.getByRole('button', { name: 'Run 3 steps' });
  await expect(run).toBeVisible();
  await ui.dialog.getByLabel('to confirm').fill('widget-operator');
  const gone = until('the Widget to go', () => s.isGone(widget)).then(() =>
    controller.stop().catch(() => undefined),
  );
  await run.click();
  await expect(ui.dialog).toContainText('it has left the cluster');
  await gone;
  for (const part of [
    deployment,
    crd,
    'serviceaccount/widget-operator',
    'clusterrole/by-hand-widget-operator',
  ])
    expect(await s.isGone(part)).toBe(true);
});

test('a controller outlasts what its instances own, however late the collector takes that', async ({
  startCluster,
  engine,
}) => {
  const cluster = await startCluster();
  const s = await cluster.namespace('late');
  await s.crd('Widget');
  const deployment = await s.running('widget-operator', [`widgets.${s.group}`]);
  const child = await s.cr('Widget', 'child', ownedBy(await s.cr('Widget', 'parent')));
  const controller = await runController(
    s,
    'widget-operator',
    (await s.podsOf('widget-operator'))[0]!.metadata.name!,
  );
  await until('their finalizers', async () =>
    (await s.list('widgets')).every(({ metadata }) => metadata.finalizers),
  );
  const { actions, viewer } = new Operator(
    await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 300_000 }),
  );
  const [runbooks, goal] = [
    new Runbooks(actions),
    { type: 'uninstall', uid: deployment.metadata.uid } as const,
  ];
  const { digest, phrase } = await runbooks.plan(goal, viewer);
  await cluster.stopControllerManager();

  const waits: string[] = [];
  const running = runbooks.run({ goal, digest, phrase }, viewer, new AbortController().signal, (progress) => {
    if ('waiting' in progress) waits.push(progress.waiting);
  });
  await until('the run to wait for the child', () => waits.some((wait) => wait.includes('Widget child')));
  await cluster.startControllerManager();
  await until('the child to go', () => s.isGone(child));
  await controller.stop();
  expect(await running).toMatchObject({ reached: true });
});

for (const [input, message] of [
  ['', 'Standard input names no object'],
  ['kind: [', 'is not valid YAML or JSON'],
  ['Error: release: not found', 'is not valid YAML or JSON'],
  ['name: web', 'Document 1 of standard input is not a Kubernetes object'],
]) {
  test(`\`what-if -f -\` is an error, and no pass, for ${JSON.stringify(input)}`, async () => {
    expect(await runCli('what-if -f -'.split(' '), {}, input)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message!),
    });
  });
}
