import { dump as yaml } from 'js-yaml';
import { expect, test } from 'vitest';
import { PERMANENT_NAMESPACES } from './listing';
import { narrow } from './narrow';
import { findingsIn, json, list, object, opened, readFile, readFolder } from './testing/saved';

const ownedBy = (apiVersion, kind) => ({
  ownerReferences: [{ apiVersion, kind, name: 'web', uid: 'absent' }],
});
const pod = object('v1 Pod', 'shop/web-0', ownedBy('apps/v1', 'ReplicaSet'));
const otherPod = object('v1 Pod', 'bank/vault-0');
const replicaSet = (namespace) => object('apps/v1 ReplicaSet', `${namespace}/other`);
const namespaces = (...names) => json(list(names.map((name) => object('v1 Namespace', name))));
const typed = (...items) => list(items, 'ReplicaSetList', 'apps/v1');
const noReplicaSets = json(typed());
const rootCertificate = object('v1 ConfigMap', 'shop/kube-root-ca.crt');

async function ownerStateIn(dump, dependent = pod) {
  return (await opened(dump)).diagnosis.detail(dependent.metadata.uid).owners[0].state;
}

test.each([
  ['its kind is not in the dump', 'unknown', {}],
  ['its kind is listed for another namespace', 'unknown', { 'rs.json': json(list([replicaSet('bank')])) }],
  ['one of its kind was saved by itself', 'unknown', { 'rs.json': json(replicaSet('shop')) }],
  [
    'its list is one page of several',
    'unknown',
    { 'rs.json': json({ ...typed(replicaSet('shop')), metadata: { continue: 'x' } }) },
  ],
  [
    'its list has a damaged item',
    'unknown',
    { 'rs.json': json(typed(replicaSet('shop'), { ...replicaSet('shop'), metadata: {} })) },
  ],
  [
    'its list may be empty because kubectl was refused',
    'unknown',
    { 'shop/replicasets.json': json(list([])) },
  ],
  ['its list may be of names', 'unknown', { 'rs.json': json(list([replicaSet('shop')])) }],
  [
    'its kind was fetched by name in two namespaces',
    'unknown',
    { 'rs.json': json(replicaSet('shop')) + json(replicaSet('bank')) },
  ],
  ['jq picked some of its kind', 'unknown', { 'rs.json': json([replicaSet('shop'), replicaSet('bank')]) }],
  [
    'the API server listed its kind for the namespace',
    'gone',
    { 'rs.json': json(typed(replicaSet('shop'))) },
  ],
  [
    'its list has what nobody asks for by name',
    'gone',
    { 'all.json': json(list([replicaSet('shop'), rootCertificate])) },
  ],
  ['its kind is listed for all namespaces', 'gone', { 'all.json': json(list([replicaSet('bank'), pod])) }],
  ['a bundle has an empty list for the namespace', 'gone', { 'replicasets/shop.json': noReplicaSets }],
])('when %s, an absent owner is %s', async (_, state, files) => {
  expect(await ownerStateIn(readFolder({ 'pod.json': json(list([pod])), ...files }))).toBe(state);
});

test('a kind is seen across the cluster once every namespace has a list of it', async () => {
  const files = {
    'namespaces.json': namespaces(...PERMANENT_NAMESPACES, 'shop'),
    'replicasets/shop.json': noReplicaSets,
  };
  const isLive = async (more) =>
    (await opened(readFolder({ ...files, ...more }))).graph.isLive('ReplicaSet.apps');
  expect(await isLive({})).toBe(false);
  const others = PERMANENT_NAMESPACES.map((name) => [`replicasets/${name}.json`, noReplicaSets]);
  expect(await isLive(Object.fromEntries(others))).toBe(true);
});

test('a list proves nothing about the files beside it', async () => {
  const { graph } = await opened(
    readFolder({
      'pods.json': json(list([pod, otherPod])),
      'daemonsets.apps.json': json(list([])),
      'replicasets.json': json(list([replicaSet('shop')])),
    }),
  );
  expect(['Pod', 'DaemonSet.apps', 'ReplicaSet.apps'].filter((kind) => graph.isLive(kind))).toEqual(['Pod']);
});

test('nor about another in its file', async () => {
  const owner = object('apps/v1 ReplicaSet', 'shop/web');
  const vault = object('v1 Pod', 'bank/vault-0', ownedBy('apps/v1', 'ReplicaSet'));
  const later = object('v1 Pod', 'shop/later', { creationTimestamp: '2026-03-01T12:00:00Z' });
  const appended = readFile(yaml(list([later, owner])) + yaml(list([vault, later])));
  expect(await ownerStateIn(appended, vault)).toBe('unknown');
  expect(await findingsIn(appended)).toEqual([]);
});

test.each([
  ['nothing', true, {}, { status: { phase: 'Running' } }],
  ['a label', false, { labels: { app: 'web' } }, {}],
  [
    'having been applied',
    false,
    { annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{}' } },
    {},
  ],
  ['being deleted', false, { deletionTimestamp: '2026-03-01T10:00:00Z' }, {}],
  ['a Node', false, {}, { spec: { nodeName: 'a' } }],
  ['not running', false, {}, { status: { phase: 'Failed' } }],
])('Pods of two namespaces with %s in common are all the Pods: %s', async (_, isAll, metadata, fields) => {
  const pods = ['bank/a', 'shop/b'].map((place) => object('v1 Pod', place, metadata, fields));
  expect((await opened(readFile(json(list(pods))))).graph.isLive('Pod')).toBe(isAll);
});

test('lists of some namespaces that were joined are no list of all', async () => {
  const isLiveWith = async (...names) => {
    const accounts = names.map((name) => object('v1 ServiceAccount', `${name}/default`));
    return (await opened(readFile(json(list([...accounts, pod]))))).graph.isLive('Pod');
  };
  expect(await isLiveWith('kube-system', 'shop')).toBe(false);
  expect(await isLiveWith(...PERMANENT_NAMESPACES, 'shop')).toBe(true);
});

test('a must-gather is complete for the namespaces that it has lists of', async () => {
  const { graph } = await opened(
    readFolder({
      'image/timestamp': '2026-03-01 09:00:00 +0000 UTC',
      'image/cluster-scoped-resources/core/nodes/a.yaml': yaml(object('v1 Node', 'a')),
      'image/namespaces/shop/shop.yaml': yaml(object('v1 Namespace', 'shop')),
      'image/namespaces/shop/core/pods.yaml': `---\n${yaml(list([pod], 'PodList'))}`,
      'image/namespaces/shop/pods/web-0/web-0.yaml': yaml(pod),
      'image/namespaces/shop/apps/replicasets.yaml': yaml(list(null, 'ReplicaSetList', 'apps/v1')),
    }),
  );
  expect(graph.objectCount).toBe(3);
  expect([graph.isLive('Pod', 'shop'), graph.isLive('ReplicaSet.apps', 'shop')]).toEqual([true, true]);
  expect([graph.isLive('Pod'), graph.isLive('Node')]).toEqual([false, false]);
});

test('a selection of Namespaces strands nothing', async () => {
  const typesWith = async (...names) => {
    const { diagnosis } = await opened(
      readFolder({ 'ns.json': namespaces(...names), 'pods.json': json(list([otherPod], 'PodList')) }),
    );
    return diagnosis.findings().map(({ finding }) => finding.type);
  };
  expect(await typesWith('shop', 'default')).toEqual([]);
  expect(await typesWith('shop', ...PERMANENT_NAMESPACES)).toEqual(['stranded']);
});

test('a version is unserved only if the dump shows all that is served', async () => {
  const config = object('v1 ConfigMap', 'shop/legacy', ownedBy('extensions/v1beta1', 'Deployment'));
  const registry = [
    ...['v1.', 'v1.apps'].map((name) => object('apiregistration.k8s.io/v1 APIService', name)),
    object('apiextensions.k8s.io/v1 CustomResourceDefinition', 'hosts.example.com'),
  ];
  expect(await ownerStateIn(readFile(json(list([config]))), config)).toBe('unknown');
  expect(await ownerStateIn(readFile(json(list([config, ...registry]))), config)).toBe('unresolvable');
});

test('the clock is the newest moment that has passed, never the end of a grace period', async () => {
  const draining = object('v1 Pod', 'shop/a', {
    deletionTimestamp: '2026-03-01T11:00:00Z',
    deletionGracePeriodSeconds: 3600,
  });
  const event = object('v1 Event', 'shop/e', {}, { lastTimestamp: '2026-03-01T10:20:00Z' });
  const { diagnosis, graph } = await opened(readFile(json(list([draining, event]))));
  expect(diagnosis.now()).toBe(Date.parse('2026-03-01T10:20:00Z'));
  expect(diagnosis.deletionState(draining.metadata.uid)).toBe('deleting');
  expect(graph.objectCount).toBe(1);
});

test('what is narrowed away is unknown too', async () => {
  const dump = await readFile(json(list([pod, otherPod, replicaSet('bank')])));
  expect(narrow(dump, { namespaces: ['shop'] }).records.map(({ name }) => name)).toEqual(['web-0']);
  expect(await ownerStateIn(narrow(dump, { namespaces: ['shop'] }))).toBe('gone');
  expect(await ownerStateIn(narrow(dump, { excludeKinds: ['rs'] }))).toBe('unknown');
});
