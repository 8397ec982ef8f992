import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parseAllDocuments } from 'yaml';
import type { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER } from '../cluster/objects';
import { expect, test } from '../fixtures';
import { findProgram } from '../support/programs';
import { until } from '../support/until';
import { Client, inCluster, TAKES_TOKENS } from './client';
import { everything, heldConfigMap, HOLD, release, tokenOf } from './staging';

const CHART = join(import.meta.dirname, '../../deploy/chart');
const PROXY = {
  publicUrl: 'https://scope.example.com',
  auth: { mode: 'proxy', trustedProxies: ['127.0.0.1/32'] },
};

const OIDC = {
  ...PROXY,
  auth: {
    mode: 'oidc',
    oidc: { issuer: 'https://127.0.0.1:1', clientId: 'scope', existingSecret: 'scope-oidc' },
  },
};

async function helm(folder: string, values: object, ...args: string[]) {
  const file = join(folder, 'values.json');
  writeFileSync(file, JSON.stringify(values));
  const env = { HOME: folder, KUBECONFIG: join(folder, 'none') } as unknown as NodeJS.ProcessEnv;
  return (await promisify(execFile)(await findProgram('helm'), [...args, CHART, '-f', file], { env })).stdout;
}

/** Installs the chart. No kubelet runs its Pod, so this returns the flags that run it here: its own, with its token. */
async function install(cluster: ControlPlane, folder: string, namespace: string, values: object) {
  const stage = await cluster.namespace(namespace);
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await stage.patch(`namespace/${namespace}`, { metadata: { labels } });
  await helm(
    folder,
    { stuckAfter: '1s', ...values },
    'install',
    '--kubeconfig',
    cluster.kubeconfig,
    '-n',
    namespace,
    'ownerscope',
  );
  const pod = await until('the Pod to be admitted', async () => (await stage.list('pods'))[0]);
  const { serviceAccountName, containers } = pod.spec as {
    serviceAccountName: string;
    containers: { args: string[] }[];
  };
  const token = await tokenOf(stage, serviceAccountName);
  const own = containers[0]!.args.filter((arg) => !/^(serve|--host=.*|--data-dir=.*)$/.test(arg));
  await stage.grant('Role', 'tenant', { kind: 'User', name: 'tenant' }, everything('*'));
  await stage.workload('Deployment', 'web', 1, { podSpec: RESTRICTED_POD });
  const held = (await stage.podsOf('web'))[0]!;
  await stage.addFinalizer(held, HOLD, 'backup');
  await stage.collectorSees(held);
  await stage.delete('deployment/web', 'Foreground');
  return {
    stage,
    held,
    token,
    flags: [...own, '--kubeconfig', cluster.writeKubeconfig({ credentials: { token } })],
  };
}

const RESTRICTED_POD = {
  securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
  containers: [
    {
      name: 'app',
      image: 'registry.invalid/app:1',
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
    },
  ],
};

async function statusWith(cluster: ControlPlane, token: string, method: string, path: string, headers = {}) {
  const answer = cluster.api.request(method, path, {
    headers: { authorization: `Bearer ${token}`, ...headers },
  });
  return answer.then(
    () => 200,
    (error) => error.status,
  );
}

// Whoever may update everything is a candidate for every finalizer of the specs that follow.
test.afterAll(async ({ cluster }) => {
  const scope = cluster.in('default');
  for (const binding of await scope.list('clusterrolebindings', 'app.kubernetes.io/name=ownerscope'))
    await scope.delete(binding);
});

for (const [name, values] of Object.entries({ team: PROXY, alone: {} })) {
  test(`with writes on, the chart’s own account does the main job: ${name}`, async ({
    cluster,
    folder,
    serve,
  }) => {
    const { stage, held, flags } = await install(cluster, folder, `chart-${name}`, {
      ...values,
      writes: { enabled: true },
    });
    const client = new Client((await serve(flags)).url).as('tenant');
    const { deletion } = await client.stuck((await stage.get('deployment/web')).metadata.uid);
    expect(deletion.causes).toMatchObject([{ object: { uid: held.metadata.uid }, finalizer: HOLD }]);
    expect(
      (await client.get(inCluster())).json.coverage.gaps.filter(
        ({ state }: { state: string }) => state === 'forbidden',
      ),
    ).toEqual([]);
    expect((await client.perform(release(held))).json.results).toMatchObject([{ outcome: 'done' }]);
    await until('the Deployment to go', () => stage.isGone('deployment/web'));
    const { items } = (await client.get('/api/v1/audit')).json;
    expect(items[0].cluster.uid).toBe((await stage.get('namespace/kube-system')).metadata.uid);
  });
}

test('by default it can only list, and Secrets can be left out', async ({ cluster, folder, serve }) => {
  const { stage, held, token, flags } = await install(cluster, folder, 'chart-reader', {
    ...PROXY,
    excludeKinds: ['Secret'],
  });
  const client = new Client((await serve(flags)).url).as('tenant');
  await client.stuck(held.metadata.uid);
  const deployment = await stage.get('deployment/web');
  expect((await client.get(inCluster(`/objects/${deployment.metadata.uid}/signals`))).json).toMatchObject({
    conditions: expect.arrayContaining([expect.objectContaining({ type: 'Available' })]),
    gaps: [],
  });
  expect(await client.plan(release(held))).toMatchObject({
    refusedBy: 'read-only',
    forecast: { counts: { gone: 3 } },
  });

  const pod = await stage.path(held);
  expect([
    await statusWith(cluster, token, 'GET', '/api/v1/pods'),
    await statusWith(cluster, token, 'GET', '/api/v1/secrets'),
    await statusWith(cluster, token, 'GET', `${pod}/exec`),
    await statusWith(cluster, token, 'DELETE', pod),
    await statusWith(cluster, token, 'GET', pod, { 'impersonate-user': 'tenant' }),
  ]).toEqual([200, 403, 403, 403, 403]);
});

test('the optional parts render, and values that cannot work are refused', async ({ folder }) => {
  const render = (values: object) => helm(folder, values, 'template', 'scope');
  const on = { enabled: true };
  const oidc = { issuer: 'https://id.example.com', clientId: 'scope', existingSecret: 'scope-oidc' };
  const team = {
    ...PROXY,
    auth: { mode: 'oidc', oidc },
    replicas: 3,
    audit: { existingSecret: 'scope-audit', logFile: '/var/log/kubernetes/audit.log' },
    database: { existingSecret: 'scope-db' },
    clusterName: 'prod-eu',
    notices: { existingSecret: 'scope-webhook' },
  };
  const text = await render({
    ...team,
    ingress: on,
    serviceMonitor: on,
    alerts: on,
    config: { ignore: [{ type: 'orphan' }] },
  });
  const kinds = parseAllDocuments(text).map((document) => document.toJS().kind);
  expect(kinds).toEqual(expect.arrayContaining(['Ingress', 'ServiceMonitor', 'PrometheusRule', 'ConfigMap']));
  expect(kinds).not.toContain('PersistentVolumeClaim');
  const deployment = parseAllDocuments(text).find((document) => document.get('kind') === 'Deployment');
  const [{ args, env }] = deployment!.toJS().spec.template.spec.containers;
  expect(args).toContain('--cluster-name=prod-eu');
  expect(env).toContainEqual({
    name: 'OWNERSCOPE_NOTIFY_URL',
    valueFrom: { secretKeyRef: { name: 'scope-webhook', key: 'url' } },
  });
  for (const line of ['--history-limit=1000000', '--audit-log=/audit/audit.log', 'OWNERSCOPE_AUDIT_TOKEN'])
    expect(text).toContain(line);
  await expect(render({ audit: { existingSecret: 'scope-audit' } })).rejects.toThrow('auth.mode');
  await expect(render({ replicas: 2 })).rejects.toThrow('needs PostgreSQL');
  await expect(render({ ingress: on })).rejects.toThrow('Set auth.mode');
});

for (const isNarrowed of [false, true]) {
  test(`the chart’s account lets a script fix with its token${isNarrowed ? ', if writes.users names it' : ''}`, async ({
    cluster,
    folder,
    serve,
  }) => {
    const namespace = `chart-scripts-${isNarrowed}`;
    const narrowed = { users: [`system:serviceaccount:${namespace}:named`], groups: ['oidc:sre'] };
    const { stage, flags } = await install(cluster, folder, namespace, {
      ...OIDC,
      writes: { enabled: true, ...(isNarrowed && narrowed) },
    });
    const server = await serve([...flags, ...TAKES_TOKENS]);
    const statuses = [];
    for (const name of ['named', 'unnamed']) {
      await stage.make('v1', 'ServiceAccount', name);
      await stage.grant('Role', name, { kind: 'ServiceAccount', name }, everything('*'));
      const held = await heldConfigMap(stage, name);
      const script = new Client(server.url, { authorization: `Bearer ${await tokenOf(stage, name)}` });
      await script.stuck(held.metadata.uid);
      statuses.push([(await script.perform(release(held))).status, await stage.isGone(held)]);
    }
    expect(statuses).toEqual([[200, true], isNarrowed ? [403, false] : [200, true]]);
  });
}

test('without sign-in it may set blockOwnerDeletion where that takes a right of its own', async ({
  startCluster,
  folder,
  serve,
}) => {
  const cluster = await startCluster({
    apiServerFlags: ['--enable-admission-plugins=OwnerReferencesPermissionEnforcement'],
  });
  const { stage, flags } = await install(cluster, folder, 'chart-strict', { writes: { enabled: true } });
  const [owner, child] = [await stage.configMap('owner'), await stage.configMap('child')];
  const action = { type: 'adopt', uids: [child.metadata.uid], ownerUid: owner.metadata.uid, ...CONTROLLER };
  const client = new Client((await serve(flags)).url);
  expect((await client.perform(action)).json).toMatchObject({ results: [{ outcome: 'done' }] });
});

test('an upgrade may turn persistence on and off, and two Pods never share the volume', async ({
  cluster,
  folder,
}) => {
  const stage = await cluster.namespace('chart-upgrade');
  const upgrade = async (enabled: boolean) => {
    const where = ['--kubeconfig', cluster.kubeconfig, '-n', stage.namespace];
    await helm(folder, { persistence: { enabled } }, 'upgrade', '--install', ...where, 'ownerscope');
    return ((await stage.get('deployment/ownerscope')).spec as { strategy: object }).strategy;
  };
  expect(await upgrade(false)).toMatchObject({ rollingUpdate: { maxSurge: '25%' } });
  // As the first release left it: the API server's defaults, which Helm does not own.
  const { managedFields } = (await stage.get('deployment/ownerscope')).metadata as {
    managedFields?: object[];
  };
  const disowned = JSON.stringify(managedFields, (key, value) =>
    key === 'f:rollingUpdate' ? undefined : value,
  );
  await stage.patch('deployment/ownerscope', { metadata: { managedFields: JSON.parse(disowned) } });
  expect(await upgrade(true)).toMatchObject({ rollingUpdate: { maxSurge: 0 } });
  expect(await upgrade(true)).toEqual({ type: 'Recreate' });
  expect(await upgrade(false)).toMatchObject({ rollingUpdate: { maxSurge: '25%' } });
});

async function rendered(folder: string, values: object, kind: string) {
  const documents = parseAllDocuments(await helm(folder, values, 'template', 'scope'));
  return documents.map((document) => document.toJS()).find((object) => object?.kind === kind);
}

test('every name that the server takes for a core kind takes it out of the role', async ({
  cluster,
  folder,
}) => {
  type Resource = { name: string; kind: string; shortNames?: string[]; verbs: string[] };
  const { resources } = await cluster.api.request<{ resources: Resource[] }>('GET', '/api/v1');
  const watched = resources.filter(({ verbs }) => verbs.includes('watch'));
  const coreOf = async (excludeKinds: string[]) =>
    (await rendered(folder, { excludeKinds }, 'ClusterRole')).rules[0].resources;
  const spellings = [
    watched.map(({ name }) => name),
    watched.map(({ kind }) => kind),
    watched.map(({ name, shortNames }) => shortNames?.[0] ?? name),
    [watched.map(({ kind }) => `${kind.toUpperCase()}.`).join(', ')],
  ];
  for (const names of spellings) expect(await coreOf(names), names.join()).toEqual([]);
  expect(await coreOf(['cm'])).toEqual(
    watched
      .map(({ name }) => name)
      .filter((name) => name !== 'configmaps')
      .sort(),
  );
  expect(await coreOf(['services.serving.knative.dev'])).toEqual(['*']);
});

test('a CA can be mounted, and nginx gets busy buffers that fit its buffer', async ({ folder }) => {
  const [volume, mount] = [
    { name: 'ca', configMap: { name: 'company-ca' } },
    { name: 'ca', mountPath: '/etc/ca' },
  ];
  const values = { extraVolumes: [volume], extraVolumeMounts: [mount], extraContainers: [{ name: 'proxy' }] };
  const { spec } = (await rendered(folder, values, 'Deployment')).spec.template;
  expect([spec.volumes.at(-1), spec.containers[0].volumeMounts.at(-1)]).toEqual([volume, mount]);

  const [size, busy] = ['buffer-size', 'busy-buffers-size'].map(
    (name) => `nginx.ingress.kubernetes.io/proxy-${name}`,
  );
  const busyWith = async (annotations: object) =>
    (await rendered(folder, { ...PROXY, ingress: { enabled: true, annotations } }, 'Ingress')).metadata
      .annotations[busy!];
  expect([
    await busyWith({}),
    await busyWith({ [size!]: '128k' }),
    await busyWith({ [busy!]: '64k' }),
  ]).toEqual(['32k', '128k', '64k']);
});
