import { dump as yaml } from 'js-yaml';
import { expect, test } from 'vitest';
import { Cluster } from '@/lib/cluster/cluster';
import { DumpSource } from './dump-source';
import { narrow } from './narrow';
import { json, list, object, readFile, readFolder } from './testing/saved';

const ownedBy = (apiVersion, kind) => ({
  ownerReferences: [{ apiVersion, kind, name: 'web', uid: 'absent' }],
});
const pod = object('v1 Pod', 'shop/web-0', ownedBy('apps/v1', 'ReplicaSet'));
const otherPod = object('v1 Pod', 'bank/vault-0');
const replicaSet = (namespace) => object('apps/v1 ReplicaSet', `${namespace}/other`);
const namespaces = (...names) => json(list(names.map((name) => object('v1 Namespace', name))));
const noReplicaSets = json(list([], 'ReplicaSetList', 'apps/v1'));

async function opened(dump) {
  const cluster = new Cluster(new DumpSource(await dump), { stuckAfter: 60_000 });
  cluster.start();
  await cluster.ready();
  cluster.stop();
  return cluster;
}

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
    { 'rs.json': json({ ...list([replicaSet('shop')]), metadata: { continue: 'x' } }) },
  ],
  [
    'its list has a damaged item',
    'unknown',
    { 'rs.json': json(list([replicaSet('shop'), { ...replicaSet('shop'), metadata: {} }])) },
  ],
  [
    'its list may be empty because kubectl was refused',
    'unknown',
    { 'shop/replicasets.json': json(list([])) },
  ],
  ['its kind is listed for the namespace', 'gone', { 'rs.json': json(list([replicaSet('shop')])) }],
  ['its kind is listed for all namespaces', 'gone', { 'all.json': json(list([replicaSet('bank'), pod])) }],
  ['a bundle has an empty list for the namespace', 'gone', { 'replicasets/shop.json': noReplicaSets }],
])('when %s, an absent owner is %s', async (_, state, files) => {
  expect(await ownerStateIn(readFolder({ 'pod.json': json(list([pod])), ...files }))).toBe(state);
});

test('a kind is seen across the cluster once every namespace has a list of it', async () => {
  const files = { 'namespaces.json': namespaces('default', 'shop'), 'replicasets/shop.json': noReplicaSets };
  const isLive = async (more) =>
    (await opened(readFolder({ ...files, ...more }))).graph.isLive('ReplicaSet.apps');
  expect(await isLive({})).toBe(false);
  expect(await isLive({ 'replicasets/default.json': noReplicaSets })).toBe(true);
});

test('files named after their kinds share the reach of one that spans namespaces', async () => {
  const { graph } = await opened(
    readFolder({
      'pods.json': json(list([pod, otherPod])),
      'daemonsets.apps.json': json(list([])),
      'leases.json': json(list([])),
    }),
  );
  expect(graph.isLive('DaemonSet.apps')).toBe(true);
  expect(graph.isLive('Lease.coordination.k8s.io')).toBe(false);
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
      readFolder({ 'ns.json': namespaces(...names), 'pods.json': json(list([otherPod])) }),
    );
    return diagnosis.findings().map(({ finding }) => finding.type);
  };
  expect(await typesWith('shop')).toEqual([]);
  expect(await typesWith('shop', 'default')).toEqual(['stranded']);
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
