import { expect, test } from 'vitest';
import { footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { heldBy, recordOf, referenceTo } from '@/lib/diagnosis/testing/world';
import { holder, linesOf, runbooksOn, VIEWER } from './testing/runbooks';

const ops = footprintsIn('ops');
const CLEANUP = 'example.com/cleanup';
const WIDGETS = 'widgets.example.com';
const uninstalled = ops.grant('db-operator', WIDGETS);
const shop = recordOf('Namespace', 'shop', heldBy(), { spec: { finalizers: ['kubernetes'] } });
const goal = { type: 'unstick', uid: shop.uid } as const;

const deadNode = recordOf(
  'Node',
  'off',
  {},
  { status: { conditions: [{ type: 'Ready', status: 'Unknown' }] } },
);
const podOnIt = recordOf(
  'Pod',
  'ledger',
  { ...heldBy(), deletionGracePeriodSeconds: 1 },
  { spec: { nodeName: 'off' } },
);

function webhook(...services: string[]) {
  const rules = [
    { apiGroups: ['example.com'], apiVersions: ['v1'], resources: ['widgets'], operations: ['*'] },
  ];
  const webhooks = services.map((name) => ({
    name: `${name}.example.com`,
    failurePolicy: 'Fail',
    rules,
    clientConfig: { service: { namespace: 'ops', name } },
  }));
  return recordOf('ValidatingWebhookConfiguration', 'validate', {}, { webhooks });
}
const service = (name: string) =>
  recordOf('Service', name, { namespace: 'ops' }, { spec: { selector: { app: name } } });

test('blockers that have not surfaced are steps too, like objects are one step, and no other holder is touched', async () => {
  const bystander = holder('keep', { namespace: 'ops' });
  const { plan } = runbooksOn(
    shop,
    deadNode,
    podOnIt,
    webhook('gone'),
    holder('a'),
    holder('b'),
    bystander,
    ...uninstalled,
  );
  const runbook = await plan(goal);
  expect(linesOf(runbook)).toEqual([
    'write: Delete Node off',
    'write: Delete ValidatingWebhookConfiguration validate',
    `write: Remove finalizer ${CLEANUP} from 2 Widgets`,
  ]);
  expect(runbook).toMatchObject({
    complete: true,
    confirmation: 'typed',
    phrase: 'shop',
    forecast: { stuck: [] },
  });
  expect(runbook.steps[0]).toMatchObject({ checkFirst: true });
  expect(JSON.stringify([runbook.steps.map(({ action }) => action), runbook.forecast])).not.toContain('keep');
});

test('a step that is left out takes with it the steps behind it, and the forecast and digest follow', async () => {
  const { plan } = runbooksOn(shop, deadNode, podOnIt, holder('a'), ...uninstalled);
  const whole = await plan(goal);
  const runbook = await plan({ ...goal, leaveOut: [whole.steps[0]!.id] });
  expect(linesOf(runbook)).toEqual(['left-out: Delete Node off']);
  expect(runbook).toMatchObject({ complete: false, allowed: false, forecast: { gone: [] } });
  expect(runbook.digest).not.toBe(whole.digest);
});

test('one dead finalizer on one object needs no confirmation', async () => {
  const held = holder('a', heldBy(CLEANUP));
  expect(await runbooksOn(held, ...uninstalled).plan({ type: 'unstick', uid: held.uid })).toMatchObject({
    complete: true,
    confirmation: 'none',
  });
});

test.each([
  ['alive', ops.operator('db-operator', WIDGETS, 1), 'logs', 'typed'],
  ['down', ops.operator('db-operator', WIDGETS, 0), '--replicas=1', 'click'],
  ['unknown', [], 'Find out where', 'click'],
])(
  'a controller that is %s gives a manual step, until skipping its clean-up is added',
  async (verdict, around, words, confirmation) => {
    const held = holder('a', heldBy(CLEANUP));
    const { plan } = runbooksOn(held, ...around);
    const runbook = await plan({ type: 'unstick', uid: held.uid });
    expect(runbook).toMatchObject({ complete: false, allowed: false });
    expect(runbook.steps).toMatchObject([
      { verdict, action: undefined, manual: expect.stringContaining(words) },
    ]);
    expect(await plan({ type: 'unstick', uid: held.uid, add: [runbook.steps[0]!.id] })).toMatchObject({
      complete: true,
      confirmation,
      steps: [{ action: { type: 'remove-finalizer' }, manual: undefined }],
    });
  },
);

test('a controller that goes with the namespace is not called dead before it has gone', async () => {
  const inside = footprintsIn('shop').operator('db-operator', WIDGETS, 1);
  const runbook = await runbooksOn(shop, deadNode, podOnIt, holder('a'), ...inside).plan(goal);
  expect(runbook.steps.map(({ state }) => state)).toEqual(['write', 'manual']);
  expect(runbook.complete).toBe(false);
});

test('a live controller that has not had its turn is waited for', async () => {
  const { plan } = runbooksOn(
    shop,
    deadNode,
    podOnIt,
    holder('a'),
    ...ops.operator('db-operator', WIDGETS, 1),
  );
  expect(linesOf(await plan(goal))).toEqual([
    'write: Delete Node off',
    `wait: Wait for Deployment db-operator to remove ${CLEANUP} from Widget a`,
  ]);
});

test.each([
  ['only its workload is left', 'manual', [webhook('hook-webhook'), ...ops.deployment('hook', 1)]],
  [
    'a ReplicaSet is between Pods',
    'manual',
    [webhook('hook'), service('hook'), recordOf('ReplicaSet', 'rollout-1', { namespace: 'ops' })],
  ],
  ['only its Service is left', 'write', [webhook('hook'), service('hook')]],
  [
    'its Pod is restarting',
    'manual',
    [
      webhook('hook'),
      service('hook'),
      recordOf('Pod', 'hook-1', { namespace: 'ops', labels: { app: 'hook' } }),
    ],
  ],
  [
    'its workload is scaled to zero',
    'manual',
    [webhook('hook'), service('hook'), ...ops.deployment('hook', 0)],
  ],
  [
    'another of its webhooks is installed',
    'manual',
    [webhook('gone', 'hook'), service('hook'), ...ops.deployment('hook', 0)],
  ],
])('a dead webhook of which %s is a %s step', async (_, state, around) => {
  const held = holder('a', heldBy(CLEANUP));
  const { steps } = await runbooksOn(held, ...around, ...uninstalled).plan({
    type: 'unstick',
    uid: held.uid,
    add: [CLEANUP],
  });
  expect(steps.map((step) => step.state)).toEqual(state === 'write' ? ['write', 'write'] : ['manual']);
});

test('a dependent that Kubernetes would never delete is released, not deleted', async () => {
  const owner = recordOf('ConfigMap', 'owner', heldBy('foregroundDeletion'));
  const { plan } = runbooksOn(
    owner,
    recordOf('Namespace', 'tenant', { ownerReferences: [referenceTo('ConfigMap', 'owner')] }),
  );
  const runbook = await plan({ type: 'unstick', uid: owner.uid });
  expect(linesOf(runbook)).toEqual(['write: Release Namespace tenant from ConfigMap owner']);
  expect(runbook).toMatchObject({ complete: true, forecast: { gone: [{ name: 'owner' }] } });
});

test('a Node whose kubelet still reports is deleted only if that is added', async () => {
  const sick = recordOf('Node', 'off', {}, { status: { conditions: [{ type: 'Ready', status: 'False' }] } });
  expect((await runbooksOn(shop, sick, podOnIt).plan(goal)).steps).toMatchObject([
    { state: 'manual', option: expect.any(String) },
  ]);
});

test('what the viewer may not see is never written to', async () => {
  const { runbooks } = runbooksOn(shop, deadNode, podOnIt);
  const viewer = { ...VIEWER, sees: ({ kind }: { kind: string }) => kind !== 'Node' };
  expect((await runbooks.plan(goal, viewer)).steps).toMatchObject([{ state: 'manual', objects: [] }]);
});

test('on a dump it is rehearsed, under the same digest and phrase', async () => {
  const { runbooks, plan, graph } = runbooksOn(shop, deadNode, podOnIt, holder('a'), ...uninstalled);
  const { digest, phrase } = await plan(goal);
  const run = (request: object) =>
    runbooks.run({ goal, digest, phrase, ...request }, VIEWER, new AbortController().signal);
  await expect(run({ digest: 'other' })).rejects.toMatchObject({ status: 409 });
  await expect(run({ phrase: 'other' })).rejects.toMatchObject({ status: 422 });
  expect(graph.object(shop.uid)).toBeDefined();
  expect(await run({})).toMatchObject({ reached: true, steps: [{ results: [{}] }, { results: [{}] }] });
  expect(graph.object(shop.uid)).toBeUndefined();
});

test('planning stops once nobody waits for it, and the next is whole', async () => {
  const holders = Array.from({ length: 3000 }, (_, index) => holder(`w-${index}`, heldBy(CLEANUP)));
  const { runbooks, plan } = runbooksOn(shop, ...uninstalled, ...holders);
  const caller = new AbortController();
  const planning = runbooks.plan(goal, VIEWER, caller.signal);
  setImmediate(() => caller.abort(new Error('The tab was closed.')));
  await expect(planning).rejects.toThrow('The tab was closed.');
  expect((await plan(goal)).forecast.counts.gone).toBe(holders.length + 1);
});
