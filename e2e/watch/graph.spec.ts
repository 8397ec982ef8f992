import { dirname } from 'node:path';
import { inspect } from 'node:util';
import { readPage } from '@/lib/kube/watch/list';
import { readSignals } from '@/lib/kube/watch/signals';
import { createEvent } from '@/lib/kube/connect/events';
import { POD } from '@/lib/model/objects/kinds';
import { compareRefs } from '@/lib/model/objects/ref';
import type { Want } from '@/lib/model/source/source';
import { BLOCKING, CONTROLLER, NO_SUCH_UID, ownedBy, ref } from '../cluster/objects';
import { expect } from '../fixtures';
import { test, type Watcher } from './watcher';

/** `dependent → owner`, by UID, from the DOT that the controller manager serves. */
function collectorEdges(dot: string): string[] {
  const nodes = dot.matchAll(/^\s*("[^"]+"|\S+) \[\s*label="(?:\\")?uid=([0-9a-f-]{36})/gm);
  const uids = new Map([...nodes].map(([, id, uid]) => [id, uid]));
  const edges = dot.matchAll(/^\s*("[^"]+"|\S+) -> ("[^"]+"|[^\s;]+)/gm);
  return [...edges].map(([, from, to]) => `${uids.get(from)} → ${uids.get(to)}`).sort();
}

test("the owner edges equal the garbage collector's own graph", async ({ cluster, watch }) => {
  const watcher = await watch(cluster.kubeconfig).synced();
  const s = await cluster.namespace('watch-edges');
  await Promise.all([s.crd('Host'), s.workload('Deployment', 'web', 2), s.workload('StatefulSet', 'db', 1)]);
  const [a, b] = await Promise.all([
    s.cr('Host', 'a', ownedBy(await s.node('watch-edges'), BLOCKING)),
    s.cr('Host', 'b'),
  ]);
  await s.collectorWatches('Host');
  const shared = await s.secret('shared', { ownerReferences: [ref(a), ref(b)] });
  const unknownOwner = { apiVersion: 'nowhere.example.com/v1', kind: 'Gone', name: 'x', uid: NO_SUCH_UID };
  await s.configMap('unresolvable', { ownerReferences: [unknownOwner] });
  await s.collectorSees(shared);

  const ours = () =>
    [...watcher.graph.everything()]
      .flatMap(({ uid, owners }) => owners.map((owner) => `${uid} → ${owner.uid}`))
      .sort();
  await expect(async () => expect(collectorEdges(await cluster.collectorGraph())).toEqual(ours())).toPass();
  expect(ours()).toContain(`${shared.metadata.uid} → ${b.metadata.uid}`);
  expect(ours().length).toBeGreaterThanOrEqual(9);
  await watcher.equals(cluster);
});

test("a Secret's or ConfigMap's values are never asked for or kept", async ({
  cluster,
  watch,
  startRelay,
}) => {
  const s = await cluster.namespace('watch-secrets');
  const listed = await s.appliedSecret('listed', 'planted-value');
  const relay = await startRelay(cluster);
  const watcher = await watch(relay.kubeconfig()).synced();
  const watched = await s.appliedSecret('watched', 'planted-value');
  await expect.poll(() => watcher.holds(watched)).toBe(true);
  const record = watcher.graph.object(listed.metadata.uid)!;
  const signals = await readSignals(watcher.client, watcher.graph.kind('Secret')!, record);
  const whole = await watcher.client.request({ method: 'GET', path: await s.path(listed) });

  expect(whole.body).not.toHaveProperty('data');
  expect(
    inspect([[...watcher.graph.everything()], signals], { depth: null, maxArrayLength: null }),
  ).not.toContain('planted-value');
  const accepted = relay.requests
    .filter(({ path }) => /\/(secrets|configmaps)/.test(path))
    .map(({ headers }) => headers.accept);
  expect(accepted.length).toBeGreaterThanOrEqual(5);
  for (const type of accepted.flatMap((accept = '') => accept.split(',')))
    expect(type).toMatch(/^application\/(json|vnd\.kubernetes\.protobuf);as=PartialObjectMetadata/);
});

test('a record is the same from a list in protobuf, a list in JSON and a watch', async ({
  cluster,
  watch,
  startRelay,
}) => {
  const watching = await watch(cluster.kubeconfig).synced();
  const s = await cluster.namespace('watch-encodings');
  await s.crd('Host');
  const finalizers = [`${s.group}/first`, `${s.group}/second`];
  const labels = { empty: '', [`${s.group}/tier`]: 'gold' };
  const annotations = {
    'crossplane.io/external-name': '\ufeffzoë <"名前"> 🙂\n',
    paused: '',
    dropped: 'yes',
  };
  const owner = await s.secret('owner', { labels, annotations, finalizers });
  const host = await s.cr('Host', 'host', { ...ownedBy(owner, BLOCKING), labels, finalizers }, 'zoë');
  await s.patch(host, {
    metadata: { ownerReferences: [ref(owner), ref(await s.configMap('bare'), CONTROLLER)] },
  });
  await s.setStatus(host, { conditions: [{ type: 'Ready', status: 'True' }] }, 'reporter');
  const pod = await s.pod(
    'graceful',
    { finalizers, ...ownedBy(host, CONTROLLER) },
    { nodeName: 'watch-encodings' },
  );
  await s.reportPod(pod, 'crashloop');
  await Promise.all([s.delete(pod), s.delete(owner)]);

  const relay = await startRelay(cluster);
  relay.inject(({ type }) => (type === 'list' ? { rewrite: () => undefined } : undefined));
  const [protobuf, json] = await Promise.all([
    watch(cluster.kubeconfig).synced(),
    watch(relay.kubeconfig()).synced(),
  ]);
  const recordsOf = ({ graph }: Watcher) => [...graph.everything()].sort(compareRefs);
  for (const other of [json, watching])
    await expect(() => expect(recordsOf(protobuf)).toStrictEqual(recordsOf(other))).toPass({
      timeout: 60_000,
    });
  expect(protobuf.graph.object(pod.metadata.uid)).toMatchObject({
    gracePeriodSeconds: expect.any(Number),
    managers: expect.arrayContaining([expect.objectContaining({ finalizers, owners: [host.metadata.uid] })]),
  });
  // Only protobuf leaves `fieldsV1` as text.
  for (const object of [pod, host]) {
    const path = dirname(await s.path(object));
    const { objects } = await readPage(protobuf.client, { path, metadataOnly: true });
    expect(objects[0]).toHaveProperty('metadata.managedFields.0.fieldsV1', expect.any(String));
  }
});

test("Pods' facts are watched only where they are wanted", async ({ cluster, watch }) => {
  const s = await cluster.namespace('watch-facts');
  const pod = await s.pod(
    'db',
    {},
    { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
  );
  const watcher = await watch(cluster.kubeconfig).synced();
  const want = { type: 'facts', groupKind: POD, namespace: s.namespace } as const;
  const facts = () => watcher.graph.facts(want)?.get(pod.metadata.uid);
  expect(watcher.graph.object(pod.metadata.uid)).toMatchObject({ name: 'db', facts: undefined });

  await watcher.want(want);
  expect(facts()).toMatchObject({ claims: ['data'], ready: false, serviceAccount: 'default' });
  await s.reportPod(pod, 'crashloop');
  await expect.poll(facts).toMatchObject({ trouble: 'CrashLoopBackOff' });
  await s.delete(pod);
  await expect.poll(() => watcher.graph.facts(want)?.size).toBe(0);
});

test('probes name the webhook or policy that would refuse, and change nothing', async ({
  startCluster,
  watch,
  startRelay,
}) => {
  // Only so many objects are probed at a time, and other specs leave stuck ones behind.
  const cluster = await startCluster();
  const s = await cluster.namespace('watch-probes');
  const [hooked, guarded] = await Promise.all([s.configMap('hooked'), s.secret('guarded')]);
  const admission = 'admissionregistration.k8s.io/v1';
  const matchConstraints = {
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': s.namespace } },
    resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['secrets'], operations: ['DELETE'] }],
  };
  const policy = { spec: { matchConstraints, validations: [{ expression: 'false' }] } };
  await s.make(admission, 'ValidatingAdmissionPolicy', 'keep-secrets', {}, policy);
  const binding = { spec: { policyName: 'keep-secrets', validationActions: ['Deny'] } };
  await s.make(admission, 'ValidatingAdmissionPolicyBinding', 'keep-secrets', {}, binding);
  await s.deadWebhook('', 'configmaps', 'UPDATE');
  await expect.poll(() => s.webhookRefuses(hooked)).toBe(true);
  const dryDelete = async () => s.api.request('DELETE', await s.path(guarded), { body: { dryRun: ['All'] } });
  await expect(() => expect(dryDelete()).rejects.toThrow('keep-secrets')).toPass();

  const relay = await startRelay(cluster);
  const [watcher, readOnly] = await Promise.all([
    watch(cluster.kubeconfig).synced(),
    watch(relay.kubeconfig(), { probes: false }).synced(),
  ]);
  const wants = [hooked, guarded].flatMap(({ metadata }) =>
    (['UPDATE', 'DELETE'] as const).map(
      (operation) =>
        ({ type: 'probe', object: watcher.graph.object(metadata.uid)!, operation }) satisfies Want,
    ),
  );
  await Promise.all([watcher.want(...wants), readOnly.want(...wants)]);

  expect(wants.map((want) => watcher.graph.probe(want))).toMatchObject([
    { outcome: 'unreachable', by: 'validate.watch-probes.example.com' },
    { outcome: 'accepted' },
    { outcome: 'accepted' },
    { outcome: 'denied', by: 'keep-secrets' },
  ]);
  expect([await s.get(hooked), await s.get(guarded)]).toEqual([hooked, guarded]);
  expect(relay.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
});

test("an object's conditions and Events are read on demand, and what is forbidden is a gap", async ({
  cluster,
  watch,
}) => {
  const s = await cluster.namespace('watch-signals');
  const [pod, other] = await Promise.all([s.pod('api'), s.pod('other')]);
  await s.reportPod(pod, 'crashloop');
  const { client, graph } = await watch(cluster.kubeconfig).synced();
  const [kind, object] = [graph.kind(POD)!, graph.object(pod.metadata.uid)!];
  expect(
    await createEvent(client, object, { type: 'Warning', reason: 'CleanupFailed', message: 'no route' }),
  ).toBe(true);
  await createEvent(client, graph.object(other.metadata.uid)!, { reason: 'Unrelated', message: '' });

  expect(await readSignals(client, kind, object)).toMatchObject({
    conditions: [{ type: 'Ready', status: 'False' }],
    events: [{ type: 'Warning', reason: 'CleanupFailed', message: 'no route', source: 'ownerscope' }],
    gaps: [],
  });
  const { gaps } = await readSignals(client, kind, object, { as: { user: 'zoë', groups: [] } });
  expect(gaps.map(({ message }) => message.includes('User "zoë" cannot'))).toEqual([true, true]);
});
