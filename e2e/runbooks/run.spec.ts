import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import type { Goal, Runbook } from '@/lib/model/actions/runbook';
import { auditEndpoint } from '@/lib/model/api/audit';
import { runbookEndpoint, runEndpoint } from '@/lib/model/api/runbooks';
import { Runbooks } from '@/lib/runbooks/runbooks';
import { Operator } from '../actions/operator';
import type { ControlPlane } from '../cluster/control-plane';
import { BLOCKING, ownedBy } from '../cluster/objects';
import { expect } from '../fixtures';
import { Client } from '../incidents/client';
import { flagsFor } from '../incidents/staging';
import { Screen } from '../screen/screen';
import { findProgram } from '../support/programs';
import { until } from '../support/until';
import { test } from '../watch/watcher';

/** An owner that waits for Secrets, which the finalizers of two uninstalled operators hold. */
async function stageTwoSteps(cluster: ControlPlane, name: string, count = 2) {
  const s = await cluster.namespace(name);
  const owner = await s.configMap('owner');
  const held = [];
  for (const project of ['alpha', 'beta']) {
    const operator = `${name}-${project}`;
    await s.grant('Role', operator, { kind: 'ServiceAccount', name: operator }, [
      { apiGroups: [''], resources: ['secrets'], verbs: ['update'] },
    ]);
    const metadata = { finalizers: [`${project}.example.com/cleanup`], ...ownedBy(owner, BLOCKING) };
    held.push(
      await Promise.all(
        Array.from({ length: count }, (_, index) => s.secret(`${project}-${index}`, metadata, operator)),
      ),
    );
  }
  await s.collectorSees(held[1]!.at(-1)!);
  await s.delete(owner, 'Foreground');
  await until('the Secrets to terminate', async () =>
    (await s.list('secrets')).every(({ metadata }) => metadata.deletionTimestamp),
  );
  const left = async () => (await s.list('secrets')).map(({ metadata }) => metadata.name);
  return { s, owner, beta: held[1]!, left, goal: { type: 'unstick', uid: owner.metadata.uid } as Goal };
}

function completed(plan: () => Promise<Runbook>) {
  return until('a complete runbook', async () => {
    const runbook = await plan();
    return runbook.complete && runbook;
  });
}

type Staged = Awaited<ReturnType<typeof stageTwoSteps>>;
const SURPRISES: [what: string, words: RegExp, happen: (staged: Staged) => Promise<unknown>][] = [
  [
    'a controller comes back',
    /next step is now: (Wait for|Bring back)/,
    async ({ s }) => {
      await s.make('v1', 'ServiceAccount', `${s.namespace}-beta`);
      await s.workload('Deployment', `${s.namespace}-beta`, 0, {
        podSpec: { serviceAccountName: `${s.namespace}-beta` },
      });
    },
  ],
  [
    'another holder turns up',
    /would take a write to Secret latecomer/,
    ({ s, owner }) =>
      s.secret(
        'latecomer',
        { finalizers: ['beta.example.com/cleanup'], ...ownedBy(owner, BLOCKING) },
        `${s.namespace}-beta`,
      ),
  ],
  [
    'a step would delete something new',
    /also delete ConfigMap precious, which the review did not list/,
    ({ s, beta }) => s.configMap('precious', ownedBy(beta[0]!)),
  ],
];
for (const [index, [what, words, happen]] of SURPRISES.entries()) {
  test(`a run stops, with nothing unreviewed touched, when ${what}`, async ({ cluster, engine }) => {
    const staged = await stageTwoSteps(cluster, `surprise-${index}`);
    const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 1000 }));
    const runbooks = new Runbooks(operator.actions);
    const { goal, left, s } = staged;
    const { digest, phrase } = await completed(() => runbooks.plan(goal, operator.viewer));
    let happening: Promise<unknown> | undefined;
    // The marker comes after the surprise on the same API server, and most likely in the graph too.
    operator.beforeWrite = () =>
      (happening ??= happen(staged).then(async () => operator.engine.seen(await s.configMap('marker'))));

    const report = await runbooks.run(
      { goal, digest, phrase },
      operator.viewer,
      new AbortController().signal,
    );
    expect(report).toMatchObject({ reached: false, stopped: expect.stringMatching(words) });
    expect(report.steps.map(({ results }) => results.length)).toEqual([2, 0]);
    expect(await left()).toEqual(expect.arrayContaining(['beta-0', 'beta-1']));
  });
}

test('after Cancel, and after kill -9, the audit log shows how far it got and planning again gives the rest', async ({
  cluster,
  startRelay,
  serve,
  page,
}) => {
  const { s, owner, goal, left } = await stageTwoSteps(cluster, 'interrupted', 40);
  const relay = await startRelay(cluster);
  const server = await serve(flagsFor({ kubeconfig: relay.kubeconfig() }));
  const [ui, client] = [new Screen(page, server.url), new Client(server, cluster)];
  const plan = () => completed(() => client.call(runbookEndpoint, { body: { goal } }));
  const done = async () => (await client.call(auditEndpoint, { query: { outcome: 'done' } })).items;
  const holdUpAfter = (count: number) =>
    relay.inject(({ method, query }) =>
      method === 'PATCH' && !query.has('dryRun') && count-- <= 0 ? { status: 429, retryAfter: 2 } : undefined,
    );

  let lift = holdUpAfter(10);
  await plan();
  await ui.open(owner);
  await ui.section('Runbook').getByRole('button', { name: 'Run 2 steps' }).click();
  await expect(ui.dialog).toContainText('10 of 40');
  await ui.dialog.getByRole('button', { name: 'Cancel the rest' }).click();
  await expect(ui.dialog).toContainText('Waiting for the writes that were under way');
  lift();
  await expect(ui.dialog).toContainText('Cancelled');
  const written = 80 - (await left()).length;
  expect(written).toBeLessThan(40);
  await expect(ui.dialog).toContainText(`${written} of 40`);
  expect(await done()).toHaveLength(written);
  await page.close();

  lift = holdUpAfter(45 - written);
  const second = await plan();
  const killed = client.call(runEndpoint, { body: { goal, digest: second.digest } }).catch(() => undefined);
  await expect.poll(done).toHaveLength(45);
  await server.restart('SIGKILL');
  await killed;
  lift();
  expect((await done())[0]!.runbook).toMatchObject({ step: 2, stepCount: 2 });
  await expect(client.call(runEndpoint, { body: { goal, digest: second.digest } })).rejects.toThrow(/^409 /);

  const rest = await plan();
  expect(rest.steps).toMatchObject([{ objectCount: 35 }]);
  expect(await client.call(runEndpoint, { body: { goal, digest: rest.digest } })).toMatchObject({
    reached: true,
  });
  expect(await s.isGone(owner)).toBe(true);
});

test('the kubectl script waits for what has not surfaced, and reaches the goal', async ({
  cluster,
  engine,
}) => {
  const s = await cluster.namespace('scripted');
  const finalizers = ['example.com/hold'];
  await s.pod('first', { finalizers });
  await s.make('rbac.authorization.k8s.io/v1', 'Role', "it's $(exit 1) `false`", { finalizers });
  const namespace = await s.get('namespace/scripted');
  await s.delete(namespace);
  await until('the Pod to terminate', () => s.isTerminating('pod/first'));
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));
  const plan = (add?: string[]) =>
    new Runbooks(operator.actions).plan(
      { type: 'unstick', uid: namespace.metadata.uid, add },
      operator.viewer,
    );
  const env = {
    PATH: `${dirname(await findProgram('kubectl'))}:${process.env.PATH}`,
    KUBECONFIG: cluster.kubeconfig,
    HOME: cluster.dir,
  };
  const sh = ({ kubectl }: Runbook) =>
    promisify(execFile)('sh', ['-c', kubectl], { env: env as NodeJS.ProcessEnv });

  await expect(sh(await plan())).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Find the controller'),
  });
  expect((await sh(await plan(finalizers))).stdout).toContain(
    "Step 2 of 2: Remove finalizer example.com/hold from Role it's $(exit 1)",
  );
  await expect.poll(() => s.isGone(namespace)).toBe(true);
});

test('a step that the user has no right to is found before the first write', async ({ cluster, engine }) => {
  const s = await cluster.namespace('unauthorised');
  const owner = await s.configMap('owner', { finalizers: ['example.com/hold'] });
  await s.collectorSees(
    await s.secret('held', { finalizers: ['example.com/hold'], ...ownedBy(owner, BLOCKING) }),
  );
  await s.delete(owner, 'Foreground');
  await s.grant('Role', 'ana', { kind: 'User', name: 'ana' }, [
    { apiGroups: [''], resources: ['configmaps'], verbs: ['*'] },
  ]);
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }), {
    user: 'ana',
    groups: [],
  });
  const goal = { type: 'unstick', uid: owner.metadata.uid, add: ['example.com/hold'] } satisfies Goal;
  const runbooks = new Runbooks(operator.actions);
  const { refusal, digest } = await runbooks.plan(goal, operator.viewer);
  expect(refusal).toContain('You may not patch Secret held');
  await expect(
    runbooks.run({ goal, digest }, operator.viewer, new AbortController().signal),
  ).rejects.toMatchObject({ status: 403 });
  expect(operator.entries).toEqual([]);
});

test('skipping the clean-up of one step writes to that step’s objects alone', async ({ cluster, engine }) => {
  const s = await cluster.namespace('one-choice');
  const owner = await s.configMap('owner');
  const metadata = { finalizers: ['example.com/hold'], ...ownedBy(owner, BLOCKING) };
  const [other, chosen] = [await s.configMap('other', metadata), await s.secret('chosen', metadata)];
  await s.collectorSees(chosen);
  await s.delete(owner, 'Foreground');
  await until('the Secret to terminate', () => s.isTerminating(chosen));
  const { actions, viewer } = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));
  const runbooks = new Runbooks(actions);
  const { steps } = await runbooks.plan({ type: 'unstick', uid: owner.metadata.uid }, viewer);
  const goal: Goal = {
    type: 'unstick',
    uid: owner.metadata.uid,
    add: [steps.find(({ summary }) => summary.includes('chosen'))!.id],
  };
  const { digest } = await runbooks.plan(goal, viewer);

  const { reached, stopped } = await runbooks.run({ goal, digest }, viewer, new AbortController().signal);
  expect([reached, stopped, await s.isGone(chosen), await s.isGone(other)]).toEqual([
    false,
    undefined,
    true,
    false,
  ]);
});
