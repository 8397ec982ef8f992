import { expect, test } from 'vitest';
import { footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { recordOf, referenceTo } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { holder, linesOf, runbooksOn } from './testing/runbooks';

const ops = footprintsIn('ops');
const WIDGETS = 'widgets.example.com';
const goal = { type: 'uninstall', uid: 'Deployment/ops/db-operator' } as const;
const operator = (replicas = 1) => ops.operator('db-operator', WIDGETS, replicas);
const crdOf = (kind: string, group: string) =>
  recordOf(
    'CustomResourceDefinition',
    `${kind.toLowerCase()}s.${group}`,
    {},
    { spec: { group, names: { kind } } },
  );
const crd = crdOf('Widget', 'example.com');

function marked(records: ObjectRecord[], annotations: (record: ObjectRecord) => Record<string, string>) {
  return records.map((record) => ({ ...record, annotations: annotations(record) }));
}
const byHelm = (records: ObjectRecord[]) =>
  marked(records, () => ({ 'meta.helm.sh/release-name': 'db', 'meta.helm.sh/release-namespace': 'ops' }));

const DELETE = 'write: Delete 2 Widgets';
const WAIT = 'wait: Wait for Deployment db-operator to remove example.com/cleanup from 2 Widgets';
const KEEP_CRD = `left-out: Delete CustomResourceDefinition ${WIDGETS}`;

test('its instances go first, while it runs, and its CRDs only if they are added', async () => {
  const { plan } = runbooksOn(crd, holder('a'), holder('b'), ...operator());
  const runbook = await plan(goal);
  expect(linesOf(runbook)).toEqual([DELETE, WAIT, KEEP_CRD, 'write: Delete Deployment db-operator']);
  expect(runbook).toMatchObject({
    complete: true,
    confirmation: 'typed',
    phrase: 'db-operator',
    forecast: { stuck: [] },
  });
  expect(runbook.warnings.join()).toContain('may lose data');
  expect(runbook.forecast.gone.map(({ kind }) => kind)).not.toContain(crd.kind);
  expect((await plan({ ...goal, add: ['crds'] })).forecast.gone.map(({ kind }) => kind)).toContain(crd.kind);
});

test('an instance that another one owns is left to its owner', async () => {
  const child = holder('child', { ownerReferences: [referenceTo('Widget', 'a')] });
  const { steps, forecast } = await runbooksOn(crd, holder('a'), child, ...operator()).plan(goal);
  expect(steps[0]?.action?.uids).toEqual(['Widget/a']);
  expect(forecast.gone.map(({ name }) => name)).toContain('child');
});

test.each([
  ['Service', 'services.', []],
  ['Gateway', 'gateways.gateway.networking.k8s.io', [crdOf('Gateway', 'gateway.networking.k8s.io')]],
  ['Gadget', 'gadgets.other.test', [crdOf('Gadget', 'other.test')]],
])(
  'a %s that only carries its finalizer is never deleted, and stops the run before it goes',
  async (kind, resource, around) => {
    const { plan } = runbooksOn(
      ...around,
      holder('theirs', {}, kind),
      ...ops.operator('db-operator', resource, 1),
    );
    const runbook = await plan(goal);
    expect(linesOf(runbook)).toEqual([
      `manual: Move ${kind} theirs off it`,
      'later: Delete Deployment db-operator',
    ]);
    expect(runbook).toMatchObject({ complete: false, allowed: false });
  },
);

test('one that is down must be brought back first', async () => {
  const runbook = await runbooksOn(crd, holder('a'), holder('b'), ...operator(0)).plan(goal);
  expect(runbook.steps[0]).toMatchObject({
    state: 'manual',
    command: expect.stringContaining('--replicas=1'),
  });
  expect(runbook.allowed).toBe(false);
});

test('an account that another workload uses stays, with its rights', async () => {
  const other = recordOf(
    'Deployment',
    'other',
    { namespace: 'ops' },
    { spec: { template: { spec: { serviceAccountName: 'db-operator' } } } },
  );
  const { steps } = await runbooksOn(other, ...operator()).plan(goal);
  expect(steps.map(({ action }) => action?.uids)).toEqual([[goal.uid]]);
});

test('what Helm installed is Helm’s to remove, and it says that Helm takes the CRD', async () => {
  const record = recordOf('Secret', 'sh.helm.release.v1.db.v1', {
    namespace: 'ops',
    labels: { owner: 'helm', name: 'db' },
  });
  const { plan } = runbooksOn(record, holder('a'), holder('b'), ...byHelm([crd, ...operator()]));
  for (const uid of [goal.uid, record.uid]) {
    const runbook = await plan({ ...goal, uid });
    expect(linesOf(runbook)).toEqual([DELETE, WAIT, 'manual: Uninstall Helm release db']);
    expect(runbook.steps[2]?.manual).toContain('helm uninstall db --namespace ops');
    expect(runbook.warnings.join()).toContain(`also deletes CustomResourceDefinition ${WIDGETS}`);
  }
});

test('it says what Argo CD would put back', async () => {
  const trackedBy = (application: string, records: ObjectRecord[]) =>
    marked(records, ({ groupKind, kind, name }) => ({
      'argocd.argoproj.io/tracking-id': `${application}:${groupKind.slice(kind.length + 1)}/${kind}:ops/${name}`,
    }));
  const application = recordOf('Application', 'db', { namespace: 'ops' });
  const { plan } = runbooksOn(
    application,
    crd,
    ...trackedBy('shop', [holder('a'), holder('b')]),
    ...trackedBy('db', operator()),
  );
  for (const uid of [goal.uid, application.uid]) {
    const runbook = await plan({ ...goal, uid });
    expect(runbook.steps.at(-1)).toMatchObject({ state: 'manual', command: 'argocd app delete ops/db' });
    expect(runbook.warnings.join()).toContain(
      'Argo CD puts back Widget a and Widget b when it next syncs Application shop',
    );
  }
});

test('an object that is no controller is refused by name', async () => {
  const { plan } = runbooksOn(recordOf('ConfigMap', 'plain'));
  await expect(plan({ ...goal, uid: 'ConfigMap/plain' })).rejects.toThrow(
    'ConfigMap plain is not a workload',
  );
});

const withStatus = (records: ObjectRecord[], resources = ['widgets', 'widgets/status']) =>
  records.map((record) =>
    record.facts?.type === 'role'
      ? {
          ...record,
          facts: { ...record.facts, rules: record.facts.rules.map((rule) => ({ ...rule, resources })) },
        }
      : record,
  );
const plain = recordOf('Widget', 'plain');
const deleted = async (...records: ObjectRecord[]) =>
  (await runbooksOn(...records).plan(goal)).steps
    .flatMap(({ action }) => action?.uids ?? [])
    .filter((uid) => /^(Widget|Gateway)/.test(uid));
const sibling = recordOf(
  'Deployment',
  'sibling',
  { namespace: 'ops' },
  { spec: { template: { spec: { serviceAccountName: 'db-operator' } } } },
);

test.each([
  ['it alone writes their status', ['Widget/plain'], [crd]],
  ['a sibling on its account may be their controller', [], [crd, sibling]],
  [
    'another controller has their whole group',
    [],
    [crd, ...withStatus(ops.operator('rival', WIDGETS, 1), ['*'])],
  ],
  [
    'another release installed their CRD',
    [],
    marked([crd], () => ({ 'meta.helm.sh/release-name': 'other' })),
  ],
])('objects with no finalizer, where %s: it deletes %j', async (_, expected, around) => {
  expect(await deleted(plain, ...around, ...withStatus(operator()))).toEqual(expected);
});

test('an operator of one namespace leaves another’s instances, and their CRD, alone', async () => {
  const [shop, other] = [footprintsIn('shop'), footprintsIn('other')];
  const { plan } = runbooksOn(
    crd,
    recordOf('Namespace', 'other'),
    holder('ours'),
    holder('theirs', { namespace: 'other' }),
    ...[shop, other].flatMap((home) => home.operator('db-operator', WIDGETS, 1, true)),
  );
  const { steps, forecast } = await plan({ ...goal, uid: 'Deployment/shop/db-operator', add: ['crds'] });
  expect(steps[0]?.action?.uids).toEqual(['Widget/ours']);
  expect(JSON.stringify(forecast)).not.toContain('theirs');
});

test('a standard kind is not its own for being in its chart, and Helm is stopped from taking it', async () => {
  const gateways = crdOf('Gateway', 'gateway.networking.k8s.io');
  const installed = byHelm([
    gateways,
    ...ops.operator('db-operator', 'gateways.gateway.networking.k8s.io', 1),
  ]);
  const runbook = await runbooksOn(recordOf('Gateway', 'prod'), ...installed).plan(goal);
  expect(linesOf(runbook)).toEqual([
    'manual: Keep the CRDs of Gateway prod',
    'manual: Uninstall Helm release db',
  ]);
});

test('instances whose owner has just gone are still waited for', async () => {
  const ownerReferences = [referenceTo('Widget', 'gone')];
  const { plan } = runbooksOn(
    crd,
    holder('a', { ownerReferences }),
    holder('b', { ownerReferences }),
    ...operator(),
  );
  expect(linesOf(await plan(goal))).toEqual([WAIT, KEEP_CRD, 'write: Delete Deployment db-operator']);
});

test('instances that own each other are deleted too', async () => {
  const [a, b] = [
    holder('a', { ownerReferences: [referenceTo('Widget', 'b')] }),
    holder('b', { ownerReferences: [referenceTo('Widget', 'a')] }),
  ];
  expect(await deleted(crd, a, b, ...operator())).toEqual([a.uid, b.uid]);
});

test('it is not removed while its instances cannot be listed', async () => {
  const { plan, store } = runbooksOn(crd, ...operator());
  store.setCoverage({ groupKind: 'Widget.example.com', state: 'forbidden' });
  const runbook = await plan(goal);
  expect(runbook.steps[0]).toMatchObject({ state: 'manual', summary: expect.stringContaining('Widgets') });
  expect(runbook).toMatchObject({ allowed: false, complete: false });
});

test('with its instances left out, it is not called safe', async () => {
  const { plan } = runbooksOn(crd, holder('a'), ...operator());
  const { outlook, warnings } = await plan({ ...goal, leaveOut: [(await plan(goal)).steps[0]!.id] });
  expect(outlook.summary).toMatch(/^Not safely/);
  expect(warnings.join()).toContain('nothing will remove example.com/cleanup from Widget a');
});
