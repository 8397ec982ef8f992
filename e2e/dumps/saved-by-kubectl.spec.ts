import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { expect, test as base } from '../fixtures';
import { namespaceCrFinalizer } from '../scenarios/04-namespace-cr-finalizer';
import { namespacePodFinalizer } from '../scenarios/05-namespace-pod-finalizer';
import { stageScenarios } from '../scenarios/scenario';
import { runCli } from '../support/product';
import { everything, kubectlFor } from './kubectl';

const test = base.extend<{ kubectl(line: string): string; save(name: string, text: string): string }>({
  kubectl: async ({ cluster, folder }, use) => use(await kubectlFor(cluster, folder)),
  save: ({ folder }, use) =>
    use((name, text) => {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    }),
});
const WITH_POD = namespacePodFinalizer.namespace;
const WITH_DATABASE = namespaceCrFinalizer.namespace;

async function scan(paths: string[], ...flags: string[]): Promise<Finding[]> {
  const { stdout, stderr } = await runCli([
    'scan',
    '-o',
    'json',
    ...paths.flatMap((path) => ['--from', path]),
    ...flags,
  ]);
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout).items;
}

test.beforeAll(({ cluster }) => stageScenarios(cluster, [namespaceCrFinalizer, namespacePodFinalizer]));

test('`get all` of a stuck namespace gives its finding in every form that has objects', async ({
  kubectl,
  save,
}) => {
  for (const form of ['yaml', 'json', 'kyaml', 'jsonpath={.items[*]}', 'yaml -v=9']) {
    const line = `get all -n ${WITH_POD} -o ${form}`;
    const copied = `ana@laptop:~$ kubectl ${line}\n${kubectl(line)}ana@laptop:~$ `;
    expect(await scan([save('copied', copied)]), form).toMatchObject([
      { ageUnknown: true, causes: [{ finalizer: 'mesh.example.com/drain', verdict: 'unknown' }] },
    ]);
  }
});

test('any other form is named', async ({ kubectl, save }) => {
  for (const [line, form] of Object.entries({
    'describe all': 'kubectl describe',
    'get all': 'a table',
    'get all --no-headers': 'a table',
    'get all -o name': '-o name',
    'get all -o go-template={{.}}': 'Go’s notation',
  })) {
    expect(await runCli(['scan', '--from', save('saved', kubectl(`${line} -n ${WITH_POD}`))])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(form),
    });
  }
});

test('a Namespace alone gives what its conditions name, and --from twice adds its contents', async ({
  kubectl,
  save,
}) => {
  const namespace = save('namespace.yaml', kubectl(`get ns ${WITH_DATABASE} -o yaml`));
  expect(await scan([namespace])).toMatchObject([
    {
      summary: expect.stringContaining('databases.s04.example.com, held by s04.example.com/drop-database'),
      causes: [{ reason: 'unseen' }],
    },
  ]);
  const databases = save('databases.yaml', kubectl(`get databases -n ${WITH_DATABASE} -o yaml`));
  expect(await scan([namespace, databases])).toMatchObject([
    { objects: [{ kind: 'Namespace' }, { kind: 'Database' }], causes: [{ verdict: 'unknown' }] },
  ]);
});

test('an operator that runs in a namespace that was not saved is not dead', async ({
  cluster,
  kubectl,
  save,
}) => {
  const system = await cluster.namespace('queue-system', 'queue.example.com');
  await system.crd('Queue');
  await system.operator('queue-operator', 'queues', 'ready');
  for (const name of ['office', 'shop']) {
    const stage = await cluster.namespace(name, 'queue.example.com');
    await stage.running('web', ['pods'], 'web-leader');
    await stage.addFinalizer(await stage.cr('Queue', 'jobs'), 'queue.example.com/drain', 'queue-operator');
    await stage.delete('queues.queue.example.com/jobs');
  }
  const kinds =
    'deployments statefulsets daemonsets replicasets jobs cronjobs pods serviceaccounts leases roles rolebindings';
  const files = [
    ...kinds.split(' ').map((kind) => save(`${kind}.yaml`, kubectl(`get ${kind} -n shop -o yaml`))),
    ...['clusterroles', 'clusterrolebindings', 'queues'].map((kind) =>
      save(`${kind}.yaml`, kubectl(`get ${kind} -A -o yaml`)),
    ),
  ];
  const verdicts = (await scan(files)).flatMap(({ causes }) => causes.map(({ verdict }) => verdict));
  expect(new Set(verdicts)).toEqual(new Set(['unknown']));
});

test('a dropped file shows its finding, and a dump is declared whole on the page', async ({
  kubectl,
  save,
  serve,
  page,
}) => {
  const all = save('all.yaml', everything(kubectl));
  const finalizer = 's04.example.com/drop-database';
  const verdictIn = (findings: Finding[]) =>
    findings.flatMap(({ causes }) => causes).find((cause) => cause.finalizer === finalizer)?.verdict;
  // kubectl's output cannot show that there is no DaemonSet.
  expect(verdictIn(await scan([all], '--stuck-after', '0s'))).toBe('unknown');
  expect(verdictIn(await scan([all], '--stuck-after', '0s', '--whole'))).toBe('dead');

  const { url } = await serve(['--from', all, '--stuck-after', '0s']);
  await page.goto(url);
  const notice = page.getByRole('complementary', { name: 'Notice' });
  const row = page.getByRole('link', { name: new RegExp(`^\\w+: Namespace ${WITH_DATABASE}`) });
  const dialog = page.getByRole('dialog');
  for (const [button, verdict] of [
    ['Declare it whole', 'controller dead'],
    ['Take that back', 'unknown'],
  ] as const) {
    await notice.getByRole('button', { name: 'What it holds…' }).click();
    await expect(dialog).toContainText(/Passed over \d+ objects.*Events/);
    expect((await new AxeBuilder({ page }).include('[role=dialog]').analyze()).violations).toEqual([]);
    await dialog.getByRole('button', { name: button }).click();
    await expect(dialog).toBeHidden();
    await expect(row).toContainText(verdict);
  }

  await page
    .locator('#dump-file')
    .setInputFiles(save('pods.yaml', kubectl(`get all -n ${WITH_POD} -o yaml`)));
  await expect(notice).toContainText('or later');
  await expect(page.getByRole('link', { name: /^\w+: Pod worker/ })).toContainText('age unknown');
  await expect(page.getByText('terminating for an unknown time')).toBeVisible();
});
