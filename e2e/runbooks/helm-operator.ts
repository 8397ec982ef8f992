import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { ControlPlane } from '../cluster/control-plane';
import type { KubeObject } from '../cluster/objects';
import { ANY_SCHEMA, CONTAINERS, RBAC, reconciling, type Stage } from '../cluster/stage';
import { findProgram } from '../support/programs';
import { until } from '../support/until';

/** How long its clean-up of one Widget takes, which is longer than Helm takes to delete it. */
const CLEAN_UP_MS = 2500;

function chartOf({ namespace: name, group }: Stage) {
  const labels = { app: name };
  const object = (apiVersion: string, kind: string, fields: object = {}, own = name) => ({
    apiVersion,
    kind,
    metadata: { name: own },
    ...fields,
  });
  const version = {
    name: 'v1',
    served: true,
    storage: true,
    subresources: { status: {} },
    schema: ANY_SCHEMA,
  };
  const definition = {
    group,
    scope: 'Namespaced',
    names: { kind: 'Widget', plural: 'widgets' },
    versions: [version],
  };
  const webhook = {
    name: `validate.${group}`,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { service: { namespace: name, name } },
    rules: [
      { apiGroups: [group], apiVersions: ['v1'], resources: ['widgets/scale'], operations: ['UPDATE'] },
    ],
  };
  const template = { metadata: { labels }, spec: { serviceAccountName: name, containers: CONTAINERS } };
  return {
    crds: [
      object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', { spec: definition }, `widgets.${group}`),
    ],
    templates: [
      object('v1', 'ServiceAccount'),
      object(`${RBAC}/v1`, 'ClusterRole', { rules: [reconciling(group, 'widgets', 'widgets/status')] }),
      object(`${RBAC}/v1`, 'ClusterRoleBinding', {
        roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name },
        subjects: [{ kind: 'ServiceAccount', name, namespace: name }],
      }),
      object('apps/v1', 'Deployment', { spec: { selector: { matchLabels: labels }, template } }),
      object('v1', 'Service', { spec: { selector: labels, ports: [{ port: 443 }] } }),
      object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', { webhooks: [webhook] }),
      object(`${group}/v1`, 'Widget', { spec: {} }, 'bundled'),
    ],
  };
}

/** Works on the Widgets of every namespace, for as long as its Deployment is there. */
async function operate(cluster: ControlPlane, s: Stage): Promise<void> {
  const [name, finalizer] = [s.namespace, `${s.group}/cleanup`];
  const deletedAt = new Map<string, number>();
  for (; await s.find(`deployment/${name}`); await sleep(100)) {
    const { items } = await cluster.api.request<{ items: KubeObject[] }>(
      'GET',
      `/apis/${s.group}/v1/widgets`,
    );
    for (const widget of items) {
      const { uid, deletionTimestamp, finalizers = [] } = widget.metadata;
      if (!deletionTimestamp && !finalizers.includes(finalizer))
        await s.addFinalizer(widget, finalizer, name);
      if (deletionTimestamp && !deletedAt.has(uid)) deletedAt.set(uid, Date.now());
      if (Date.now() - (deletedAt.get(uid) ?? Infinity) > CLEAN_UP_MS)
        await s.removeFinalizer(widget, finalizer, name);
    }
  }
}

/** Installs an operator's chart with real Helm, with one Widget in the chart and one of a user's, and runs the operator. */
export async function installOperator(cluster: ControlPlane, folder: string, name: string) {
  const [s, users] = await Promise.all([cluster.namespace(name), cluster.namespace(`${name}-users`)]);
  const chart = join(folder, name);
  for (const [part, objects] of Object.entries(chartOf(s))) {
    mkdirSync(join(chart, part), { recursive: true });
    for (const object of objects)
      writeFileSync(join(chart, part, `${object.kind}.yaml`), JSON.stringify(object));
  }
  writeFileSync(join(chart, 'Chart.yaml'), `{apiVersion: v2, name: ${name}, version: 1.0.0}`);
  const [program, env] = [await findProgram('helm'), { HOME: folder, KUBECONFIG: cluster.kubeconfig }];
  const helm = async (...args: string[]) =>
    (await promisify(execFile)(program, args, { env: env as never })).stdout;
  await helm('install', name, chart, '--namespace', name);

  await s.reportPod(await until('its Pod', async () => (await s.podsOf(name))[0]), 'ready');
  const theirs = await users.make(`${s.group}/v1`, 'Widget', 'theirs');
  const bundled = {
    apiVersion: `${s.group}/v1`,
    kind: 'Widget',
    metadata: { name: 'bundled', namespace: name },
  } as typeof theirs;
  const stopped = operate(cluster, s);
  for (const widget of [theirs, bundled])
    await until('its finalizer', async () => (await s.get(widget)).metadata.finalizers);
  return { s, helm, theirs, bundled, stopped, deployment: await s.get(`deployment/${name}`) };
}
