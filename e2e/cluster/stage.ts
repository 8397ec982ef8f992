import { randomUUID } from 'node:crypto';
import { until } from '../support/until';
import type { Api } from './api';
import { type Fields, hasCondition, type KubeObject, type Metadata, NO_SUCH_UID } from './objects';
import { Scope } from './scope';

export const RBAC = 'rbac.authorization.k8s.io';
export const CONTAINERS = [{ name: 'app', image: 'registry.invalid/app:1' }];
const JOB_SPEC = { template: { spec: { restartPolicy: 'Never', containers: CONTAINERS } } };
export const ANY_SCHEMA = {
  openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
};

/** What staging needs of a control plane. */
interface StagedOn {
  api: Api;
  dir: string;
  writeKubeconfig(options: { credentials: object }): string;
  in(namespace: string, group?: string): Stage;
  namespace(name: string, group?: string): Promise<Stage>;
  collectorGraph(uid?: string): Promise<string>;
  restartControllerManager(): Promise<void>;
}

/** Makes objects in one namespace. Each maker returns what it made. */
export class Stage extends Scope {
  constructor(
    readonly cluster: StagedOn,
    namespace: string,
    group: string,
  ) {
    super(cluster.api, namespace, group);
  }

  /** Creates the namespace, and waits until Pods can be made in it. */
  async createNamespace(metadata: Metadata = {}): Promise<KubeObject> {
    const created = await this.make('v1', 'Namespace', this.namespace, metadata);
    await until(`the default ServiceAccount of ${this.namespace}`, () => this.find('serviceaccount/default'));
    return created;
  }

  make(
    apiVersion: string,
    kind: string,
    name: string,
    metadata: Metadata = {},
    fields: Fields = {},
    manager?: string,
  ): Promise<KubeObject> {
    return this.create({ apiVersion, kind, metadata: { name, ...metadata }, ...fields }, manager);
  }

  /** A schemaless kind in `group`. Its plural is its name in lower case with an "s". */
  async crd(kind: string, scope: 'Namespaced' | 'Cluster' = 'Namespaced'): Promise<KubeObject> {
    const plural = `${kind.toLowerCase()}${kind.endsWith('ss') ? 'es' : 's'}`;
    const type = `${plural}.${this.group}`;
    const version = {
      name: 'v1',
      served: true,
      storage: true,
      subresources: { status: {} },
      schema: ANY_SCHEMA,
    };
    const spec = { group: this.group, scope, names: { kind, plural }, versions: [version] };
    const annotations = { 'api-approved.kubernetes.io': 'unapproved, a stand-in for tests' };
    const crd = await this.make(
      'apiextensions.k8s.io/v1',
      'CustomResourceDefinition',
      type,
      { annotations },
      { spec },
    );
    this.ownTypes.add(plural).add(kind.toLowerCase());
    await until(`${type} to be served`, () => this.list(type));
    return crd;
  }

  /** Returns once the garbage collector knows these kinds of `group`, which it shows by collecting a canary. */
  async collectorWatches(...kinds: string[]): Promise<void> {
    // By itself it looks for new kinds only every 30 s.
    await this.cluster.restartControllerManager();
    const ownerReferences = [{ apiVersion: 'v1', kind: 'Node', name: 'absent', uid: NO_SUCH_UID }];
    const canaries = await Promise.all(kinds.map((kind) => this.cr(kind, 'canary', { ownerReferences })));
    for (const canary of canaries) {
      await until(`the collector to watch ${canary.kind}`, () => this.isGone(canary));
    }
  }

  /** Returns once the collector knows of this dependent. Until then, deleting its owner would not wait for it. */
  async collectorSees({ metadata: { name, uid } }: KubeObject): Promise<void> {
    await until(`the collector to see ${name}`, async () =>
      (await this.cluster.collectorGraph(uid)).includes(uid),
    );
  }

  cr(kind: string, name: string, metadata: Metadata = {}, manager?: string): Promise<KubeObject> {
    return this.make(`${this.group}/v1`, kind, name, metadata, { spec: {} }, manager);
  }

  configMap(name: string, metadata: Metadata = {}, manager?: string): Promise<KubeObject> {
    return this.make('v1', 'ConfigMap', name, metadata, { data: { key: 'value' } }, manager);
  }

  secret(name: string, metadata: Metadata = {}, manager?: string): Promise<KubeObject> {
    return this.make(
      'v1',
      'Secret',
      name,
      metadata,
      { stringData: { password: 'not-a-real-password' } },
      manager,
    );
  }

  /** A Secret as client-side `kubectl apply` leaves it: with its value in an annotation too. */
  appliedSecret(name: string, password: string, metadata: Metadata = {}): Promise<KubeObject> {
    const fields = { stringData: { password } };
    const applied = JSON.stringify({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, ...fields });
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': applied };
    return this.make('v1', 'Secret', name, { ...metadata, annotations }, fields, 'kubectl-client-side-apply');
  }

  pod(name: string, metadata: Metadata = {}, spec: Fields = {}): Promise<KubeObject> {
    return this.make('v1', 'Pod', name, metadata, { spec: { containers: CONTAINERS, ...spec } });
  }

  /** Its Pods are labelled `app=NAME`, and exist by the time it returns. */
  async workload(
    kind: 'Deployment' | 'ReplicaSet' | 'StatefulSet',
    name: string,
    replicas: number,
    {
      metadata,
      spec,
      podSpec,
      manager,
    }: { metadata?: Metadata; spec?: Fields; podSpec?: Fields; manager?: string } = {},
  ): Promise<KubeObject> {
    const labels = { app: name };
    const template = { metadata: { labels }, spec: { containers: CONTAINERS, ...podSpec } };
    // No kubelet makes the first Pod ready, so a StatefulSet must not wait for that.
    const policy = kind === 'StatefulSet' ? { podManagementPolicy: 'Parallel' } : {};
    const fields = { spec: { replicas, selector: { matchLabels: labels }, template, ...policy, ...spec } };
    const workload = await this.make('apps/v1', kind, name, metadata, fields, manager);
    await until(`the Pods of ${name}`, async () => (await this.podsOf(name)).length === replicas);
    return workload;
  }

  podsOf(workload: string): Promise<KubeObject[]> {
    return this.list('pods', `app=${workload}`);
  }

  job(name: string, spec: Fields = {}, metadata: Metadata = {}): Promise<KubeObject> {
    return this.make('batch/v1', 'Job', name, metadata, { spec: { ...JOB_SPEC, ...spec } });
  }

  /** A Job whose one Pod has ended, and whose controller has said so. */
  async finishedJob(name: string, phase: 'Succeeded' | 'Failed', spec: Fields = {}): Promise<KubeObject> {
    const job = await this.job(name, { backoffLimit: 0, ...spec });
    const pod = await until(
      `the Pod of ${name}`,
      async () => (await this.list('pods', `job-name=${name}`))[0],
    );
    await this.setStatus(pod, { phase }, 'kubelet');
    const outcome = phase === 'Failed' ? 'Failed' : 'Complete';
    await until(`${name} to finish`, async () => hasCondition(await this.get(job), outcome));
    return job;
  }

  /** Suspended, so that it makes no Job whatever the time of day. */
  cronJob(name: string, limits: Fields = {}): Promise<KubeObject> {
    const spec = { schedule: '0 2 * * *', suspend: true, jobTemplate: { spec: JOB_SPEC }, ...limits };
    return this.make('batch/v1', 'CronJob', name, {}, { spec });
  }

  claim(name: string, spec: Fields = {}, metadata: Metadata = {}): Promise<KubeObject> {
    const request = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    return this.make('v1', 'PersistentVolumeClaim', name, metadata, { spec: { ...request, ...spec } });
  }

  /** A claim, and the volume that it is bound to by the time this returns. */
  async boundClaim(
    name: string,
    volumeName: string,
    reclaimPolicy: 'Retain' | 'Delete' = 'Retain',
  ): Promise<{ claim: KubeObject; volume: KubeObject }> {
    const spec = {
      capacity: { storage: '1Gi' },
      accessModes: ['ReadWriteOnce'],
      persistentVolumeReclaimPolicy: reclaimPolicy,
      // Kubernetes reclaims a hostPath only under /tmp, and does so on this machine.
      hostPath: { path: `/tmp/no-such-volume-${randomUUID()}` },
      claimRef: { namespace: this.namespace, name },
    };
    const volume = await this.make('v1', 'PersistentVolume', volumeName, {}, { spec });
    const claim = await this.claim(name, { volumeName, storageClassName: '' });
    await until(`${name} to be bound`, async () => (await this.get(claim)).status?.phase === 'Bound');
    return { claim, volume };
  }

  /** A Node that no kubelet serves. */
  node(
    name: string,
    ready: 'True' | 'False' | 'Unknown' = 'True',
    metadata: Metadata = {},
  ): Promise<KubeObject> {
    return this.make('v1', 'Node', name, metadata, {
      status: { conditions: [{ type: 'Ready', status: ready }] },
    });
  }

  /** Does what a scheduler would. */
  async bind(pod: KubeObject, node: KubeObject): Promise<void> {
    const body = {
      metadata: { name: pod.metadata.name },
      target: { kind: 'Node', name: node.metadata.name },
    };
    await this.api.request('POST', `${await this.path(pod)}/binding`, { body });
  }

  /** A ServiceAccount with a long-lived token. */
  async accountWithToken(name: string): Promise<{ account: KubeObject; token: KubeObject }> {
    const account = await this.make('v1', 'ServiceAccount', name);
    const annotations = { 'kubernetes.io/service-account.name': name };
    const type = 'kubernetes.io/service-account-token';
    const token = await this.make('v1', 'Secret', `${name}-token`, { annotations }, { type });
    await until(`the token of ${name}`, async () => (await this.get(token)).data);
    return { account, token };
  }

  /** Reports what a kubelet would. */
  reportPod(pod: KubeObject, state: 'ready' | 'crashloop'): Promise<KubeObject> {
    const container =
      state === 'ready'
        ? { ready: true, restartCount: 0, state: { running: {} } }
        : { ready: false, restartCount: 41, state: { waiting: { reason: 'CrashLoopBackOff' } } };
    const status = {
      phase: 'Running',
      conditions: [{ type: 'Ready', status: container.ready ? 'True' : 'False' }],
      containerStatuses: [{ ...CONTAINERS[0], imageID: '', ...container }],
    };
    return this.setStatus(pod, status, 'kubelet');
  }

  lease(
    name: string,
    holderIdentity: string,
    ageSeconds: number,
    leaseDurationSeconds = 15,
  ): Promise<KubeObject> {
    const renewTime = new Date(Date.now() - ageSeconds * 1000).toISOString().replace('Z', '000Z');
    const spec = { holderIdentity, leaseDurationSeconds, renewTime };
    return this.make('coordination.k8s.io/v1', 'Lease', name, {}, { spec });
  }

  /** A role and its binding, both called `name`: in this namespace, or with `ClusterRole` everywhere. */
  async grant(
    kind: 'Role' | 'ClusterRole',
    name: string,
    subject: { kind: 'User' | 'Group' | 'ServiceAccount'; name: string },
    rules: { apiGroups: string[]; resources: string[]; verbs: string[]; resourceNames?: string[] }[],
  ): Promise<void> {
    const subjects = [
      subject.kind === 'ServiceAccount' ? { namespace: this.namespace, ...subject } : subject,
    ];
    await this.make(`${RBAC}/v1`, kind, name, {}, { rules });
    await this.make(
      `${RBAC}/v1`,
      `${kind}Binding`,
      name,
      {},
      { roleRef: { apiGroup: RBAC, kind, name }, subjects },
    );
  }

  /** The footprint of a controller for a kind of `group`: ServiceAccount, RBAC, Deployment and Lease. No code runs. */
  async operator(
    name: string,
    plural: string,
    state: 'ready' | 'crashloop' | 'scaled-to-zero',
  ): Promise<KubeObject> {
    await this.make('v1', 'ServiceAccount', name);
    await this.grant('ClusterRole', `${this.namespace}-${name}`, { kind: 'ServiceAccount', name }, [
      reconciling(this.group, plural, `${plural}/status`, `${plural}/finalizers`),
    ]);
    const replicas = state === 'scaled-to-zero' ? 0 : 1;
    const deployment = await this.workload('Deployment', name, replicas, {
      podSpec: { serviceAccountName: name },
    });
    if (state === 'scaled-to-zero') {
      await this.lease(`${name}-leader`, `${name}-6d4cf56db6-x7k2p_0d1f`, 7200);
      return deployment;
    }
    const pod = (await this.podsOf(name))[0]!;
    const holder = `${pod.metadata.name}_0d1f`;
    // Nothing is there to renew a ready operator's Lease, so it lasts a day.
    await (state === 'ready'
      ? this.lease(`${name}-leader`, holder, 0, 86_400)
      : this.lease(`${name}-leader`, holder, 600));
    await this.reportPod(pod, state);
    return deployment;
  }

  /** A ready Deployment with its own ServiceAccount, rights on these `plural.group`, and a held Lease if one is named. */
  async running(name: string, resources: string[], lease?: string): Promise<KubeObject> {
    await this.make('v1', 'ServiceAccount', name);
    const rules = resources.map((resource) => {
      const [plural, ...group] = resource.split('.');
      return reconciling(group.join('.'), plural!);
    });
    if (rules.length > 0)
      await this.grant('ClusterRole', `${this.namespace}-${name}`, { kind: 'ServiceAccount', name }, rules);
    const deployment = await this.workload('Deployment', name, 1, { podSpec: { serviceAccountName: name } });
    const pod = await this.reportPod((await this.podsOf(name))[0]!, 'ready');
    if (lease) await this.lease(lease, `${pod.metadata.name}_7be2`, 0, 86_400);
    return deployment;
  }

  /** The same namespace, for the kinds of another API group. */
  inGroup(group: string): Stage {
    return this.cluster.in(this.namespace, group);
  }

  /** As a controller records it, for the 14th time. */
  event(
    about: KubeObject,
    type: 'Normal' | 'Warning',
    reason: string,
    message: string,
    ageSeconds = 0,
  ): Promise<KubeObject> {
    const {
      apiVersion,
      kind,
      metadata: { name, namespace, uid },
    } = about;
    const lastTimestamp = new Date(Date.now() - ageSeconds * 1000).toISOString().replace(/\.\d+/, '');
    const involvedObject = { apiVersion, kind, name, namespace, uid };
    const fields = {
      involvedObject,
      type,
      reason,
      message,
      source: { component: 'controller' },
      count: 14,
      lastTimestamp,
    };
    return this.make('v1', 'Event', `${name}.${randomUUID()}`, { namespace: namespace ?? 'default' }, fields);
  }

  /** A fail-closed webhook, for this namespace only, whose Service does not exist. */
  deadWebhook(apiGroup: string, plural: string, ...operations: ('UPDATE' | 'DELETE')[]): Promise<KubeObject> {
    const { namespace } = this;
    const webhook = {
      name: `validate.${namespace}.example.com`,
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      failurePolicy: 'Fail',
      timeoutSeconds: 2,
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
      clientConfig: { service: { namespace, name: 'uninstalled-webhook' } },
      rules: [{ apiGroups: [apiGroup], apiVersions: ['v1'], resources: [plural], operations }],
    };
    const kind = 'ValidatingWebhookConfiguration';
    return this.make('admissionregistration.k8s.io/v1', kind, namespace, {}, { webhooks: [webhook] });
  }
}

/** The rule that a controller of these resources needs. */
export function reconciling(apiGroup: string, ...resources: string[]) {
  return { apiGroups: [apiGroup], resources, verbs: ['get', 'list', 'watch', 'update', 'patch'] };
}
