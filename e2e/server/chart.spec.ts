import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parseAllDocuments } from 'yaml';
import type { ControlPlane } from '../cluster/control-plane';
import { expect, test } from '../fixtures';
import { findProgram } from '../support/programs';
import { until } from '../support/until';
import { Client, inCluster } from './client';
import { everything, HOLD, release } from './staging';

const CHART = join(import.meta.dirname, '../../deploy/chart');
const PROXY = {
  publicUrl: 'https://scope.example.com',
  auth: { mode: 'proxy', trustedProxies: ['127.0.0.1/32'] },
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
  const path = `${await stage.path(`serviceaccount/${serviceAccountName}`)}/token`;
  const { status } = await cluster.api.request('POST', path, { body: { spec: {} } });
  const token = status!.token as string;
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
    database: { existingSecret: 'scope-db' },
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
  await expect(render({ replicas: 2 })).rejects.toThrow('needs PostgreSQL');
  await expect(render({ ingress: on })).rejects.toThrow('Set auth.mode');
});
