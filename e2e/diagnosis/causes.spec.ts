import { BLOCKING, CONTROLLER, type Fields, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { freePort } from '../support/ports';
import { reportCase } from '../support/side-by-side';
import { until } from '../support/until';
import { answersOf, type Case, diagnosing } from './cases';

const ADMISSION = 'admissionregistration.k8s.io/v1';

function held(s: Stage) {
  return s.configMap('held', { finalizers: [`${s.group}/hold`] });
}

/** A dead webhook on ConfigMap updates, changed by `changes`. */
async function webhook(s: Stage, changes: Fields) {
  const configuration = await s.deadWebhook('', 'configmaps', 'UPDATE');
  const [first] = configuration.webhooks as Fields[];
  return s.patch(configuration, { webhooks: [{ ...first, ...changes }] });
}

async function blockedOwner(s: Stage, operation: 'DELETE' | 'UPDATE') {
  const owner = await s.configMap('owner');
  const child = await s.secret('child', ownedBy(owner, BLOCKING));
  await s.collectorSees(child);
  await s.deadWebhook('', 'secrets', operation);
  const path = await s.path(child);
  await until('the webhook to refuse', () =>
    operation === 'UPDATE'
      ? s.webhookRefuses(child)
      : s.api.request('DELETE', path, { body: { dryRun: ['All'] } }).then(
          () => false,
          () => true,
        ),
  );
  return { owner, child };
}

const CASES: Record<string, Case> = {
  'a webhook whose conditions do not hold is no cause': async (s, answers) => {
    const object = await held(s);
    await answers.seen(await webhook(s, { matchConditions: [{ name: 'never', expression: 'false' }] }));
    await s.delete(object);
    await answers.outlast(3000);
    await expect.poll(() => answers.stuckOn(object)).toEqual(['finalizer ConfigMap/held']);
  },

  'a dead webhook behind a URL is found by a dry run': async (s, answers) => {
    const object = await held(s);
    await webhook(s, { clientConfig: { url: `https://127.0.0.1:${await freePort()}/` } });
    await s.delete(object);
    await expect
      .poll(() => answers.stuckOn(object))
      .toEqual([
        `admission-webhook ValidatingWebhookConfiguration/${s.namespace}`,
        'finalizer ConfigMap/held',
      ]);
  },

  'a policy that denies updates is named': async (s, answers) => {
    const object = await held(s);
    const resourceRules = [
      { apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: ['UPDATE'] },
    ];
    const validations = [{ expression: 'false', message: 'frozen for the holidays' }];
    const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': s.namespace } };
    await s.make(
      ADMISSION,
      'ValidatingAdmissionPolicy',
      s.namespace,
      {},
      { spec: { matchConstraints: { resourceRules, namespaceSelector }, validations } },
    );
    await s.make(
      ADMISSION,
      'ValidatingAdmissionPolicyBinding',
      s.namespace,
      {},
      { spec: { policyName: s.namespace, validationActions: ['Deny'] } },
    );
    await until('the policy to deny', () =>
      s.patch(object, [], { dryRun: true }).then(
        () => false,
        () => true,
      ),
    );
    await s.delete(object);
    await expect
      .poll(() => answers.detail(object)?.deletion?.causes[0]?.summary)
      .toContain('frozen for the holidays');
  },

  'a dead webhook on DELETE holds a foreground owner': async (s, answers) => {
    const { owner } = await blockedOwner(s, 'DELETE');
    await s.delete(owner, 'Foreground');
    await expect
      .poll(() => answers.stuckOn(owner))
      .toEqual([`admission-webhook ValidatingWebhookConfiguration/${s.namespace}`]);
    expect(answers.detail(owner)?.deletion?.path.map(({ name }) => name)).toEqual(['owner', 'child']);
  },

  'a dead webhook on DELETE holds a namespace': async (s, answers) => {
    await blockedOwner(s, 'DELETE');
    const namespace = await s.get(`namespace/${s.namespace}`);
    await s.delete(namespace);
    await expect
      .poll(() => answers.stuckOn(namespace))
      .toEqual([`admission-webhook ValidatingWebhookConfiguration/${s.namespace}`]);
  },

  'a dead webhook on finalize holds an empty namespace': async (s, answers) => {
    await s.deadWebhook('', 'namespaces/finalize', 'UPDATE');
    const namespace = await s.get(`namespace/${s.namespace}`);
    await s.delete(namespace);
    await answers.outlast(8000);
    await expect
      .poll(() => answers.stuckOn(namespace))
      .toEqual([`admission-webhook ValidatingWebhookConfiguration/${s.namespace}`]);
  },

  "a dead webhook on DELETE refuses the kubelet's confirmation": async (s, answers) => {
    const node = await s.node(s.namespace);
    const pod = await s.pod('leaving', {}, { nodeName: s.namespace, terminationGracePeriodSeconds: 1 });
    await s.delete(pod);
    await s.deadWebhook('', 'pods', 'DELETE');
    const refusal = `admission-webhook ValidatingWebhookConfiguration/${s.namespace}`;
    await answers.outlast(3000);
    await expect.poll(() => answers.stuckOn(pod)).toEqual([refusal]);
    await s.setStatus(node, { conditions: [{ type: 'Ready', status: 'Unknown' }] });
    await expect.poll(() => answers.stuckOn(pod)).toEqual([refusal, `node-unreachable Node/${s.namespace}`]);
  },

  'an operator that keeps recreating dependents is the cause, not the latest of them': async (s, answers) => {
    const owner = await s.configMap('owner');
    const finalizers = [`${s.group}/hold`];
    let last = await s.secret('child-0', { finalizers, ...ownedBy(owner, CONTROLLER) }, 'eager-operator');
    await s.collectorSees(last);
    await s.delete(owner, 'Foreground');
    let round = 0;
    await until('the recreation to be noticed', async () => {
      const next = await s.secret(
        `child-${++round}`,
        { finalizers, ...ownedBy(owner, CONTROLLER) },
        'eager-operator',
      );
      await s.collectorSees(next);
      await s.removeFinalizer(last, finalizers[0]!);
      last = next;
      return answers.stuckOn(owner)?.[0] === 'recreated-dependents ConfigMap/owner';
    });
    expect(answers.detail(owner)?.deletion?.story.summary).toContain('eager-operator');
  },

  'a finished Pod holds its claim, and an unscheduled one does not': async (s, answers) => {
    const { claim, volume } = await s.boundClaim('data', s.namespace);
    const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
    await s.node(s.namespace);
    await s.pod('unscheduled', {}, { volumes });
    await s.setStatus(
      await s.pod('finished', { finalizers: [`${s.group}/hold`] }, { volumes, nodeName: s.namespace }),
      { phase: 'Succeeded' },
    );
    await s.delete(volume);
    await expect.poll(() => answers.stuckOn(volume)).toEqual(['volume-bound PersistentVolumeClaim/data']);
    await s.delete(claim);
    await expect.poll(() => answers.stuckOn(volume)).toEqual(['claim-in-use Pod/finished']);
    expect(answers.next(volume)).toEqual(['finalizer Pod/finished']);
  },

  'a volume waits for its attachment, which tells why it cannot detach': async (s, answers) => {
    const driver = `disk.${s.group}`;
    await s.make('storage.k8s.io/v1', 'CSIDriver', driver, {}, { spec: {} });
    const finalizers = [`external-attacher/${driver.replaceAll('.', '-')}`];
    const spec = {
      capacity: { storage: '1Gi' },
      accessModes: ['ReadWriteOnce'],
      csi: { driver, volumeHandle: 'a' },
    };
    const volume = await s.make('v1', 'PersistentVolume', s.namespace, { finalizers }, { spec });
    const source = { persistentVolumeName: s.namespace };
    const attachment = await s.make(
      'storage.k8s.io/v1',
      'VolumeAttachment',
      s.namespace,
      { finalizers },
      { spec: { attacher: driver, nodeName: 'lost', source } },
    );
    await s.setStatus(attachment, { attached: true, detachError: { message: 'disk is busy' } });
    await s.delete(attachment);
    await s.delete(volume);
    await expect.poll(() => answers.stuckOn(volume)).toEqual([`finalizer VolumeAttachment/${s.namespace}`]);
    expect(answers.detail(volume)?.deletion?.causes[0]?.advice.summary).toContain('disk is busy');
  },
};

for (const title of Object.keys(CASES))
  test(title, ({ startCluster, engine }) =>
    reportCase(CASES, async () => {
      // Only so many objects are probed at a time, and other specs leave stuck ones behind.
      const cluster = await startCluster();
      const watcher = await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 1000 });
      return diagnosing(cluster, watcher, 'cause');
    }),
  );

test('a stalled garbage collector is one finding, which ends when it works again', async ({
  startCluster,
  engine,
}) => {
  const cluster = await startCluster();
  const s = await cluster.namespace('stalled');
  await cluster.stopControllerManager();
  const watcher = await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 1000 });
  for (const propagation of ['Background', 'Foreground', 'Orphan'] as const) {
    const owner = await s.configMap(propagation.toLowerCase());
    for (const name of ['a', 'b'])
      await answersOf(watcher).seen(
        await s.secret(`${owner.metadata.name}-${name}`, ownedBy(owner, BLOCKING)),
      );
    await s.delete(owner, propagation);
  }
  const findings = () =>
    watcher.diagnosis
      .findings()
      .map(({ finding, affected }) => [finding.type, ...affected.map(({ name }) => name).sort()]);
  await expect
    .poll(findings)
    .toEqual([['collector-stalled', 'background-a', 'background-b', 'foreground', 'orphan']]);
  await cluster.startControllerManager();
  await expect.poll(findings).toEqual([]);
});
