import { dump as yaml } from 'js-yaml';
import { expect, test } from 'vitest';
import { narrow } from './narrow';
import { readSample } from './sample';
import { findingsIn, json, list, object, opened, readFolder } from './testing/saved';
import { declared } from './whole';

const RBAC = 'rbac.authorization.k8s.io/v1';
const listOf = (...items) => yaml(list(items));
const queue = (place, metadata = {}) =>
  object('queue.example.com/v1 Queue', place, { finalizers: ['queue.example.com/drain'], ...metadata });
const bound = (kind, name, namespace) => ({
  roleRef: { kind, name },
  subjects: [{ kind: 'ServiceAccount', name, namespace }],
});
const rules = [{ apiGroups: ['queue.example.com'], resources: ['queues'], verbs: ['*'] }];

/** One file a kind with `-n shop`, beside cluster RBAC and Queues with `-A`. The operator runs in queue-system. */
const FILES = {
  'clusterroles.yaml': listOf(object(`${RBAC} ClusterRole`, 'queue-operator', {}, { rules })),
  'clusterrolebindings.yaml': listOf(
    object(
      `${RBAC} ClusterRoleBinding`,
      'queue-operator',
      {},
      bound('ClusterRole', 'queue-operator', 'queue-system'),
    ),
  ),
  'queues.yaml': listOf(
    queue('office/jobs'),
    queue('shop/jobs', { deletionTimestamp: '2026-03-01T10:00:00Z' }),
  ),
  'roles.yaml': listOf(object(`${RBAC} Role`, 'shop/reader')),
  'rolebindings.yaml': listOf(
    object(`${RBAC} RoleBinding`, 'shop/reader', {}, bound('Role', 'reader', 'shop')),
  ),
  'serviceaccounts.yaml': listOf(object('v1 ServiceAccount', 'shop/reader')),
  'leases.yaml': listOf(object('coordination.k8s.io/v1 Lease', 'shop/web')),
  'deployments.yaml': listOf(object('apps/v1 Deployment', 'shop/web')),
  'replicasets.yaml': listOf(object('apps/v1 ReplicaSet', 'shop/web')),
  'pods.yaml': listOf(object('v1 Pod', 'shop/web')),
  ...Object.fromEntries(
    ['statefulsets', 'daemonsets', 'jobs', 'cronjobs'].map((kind) => [`${kind}.yaml`, listOf()]),
  ),
};
const whole = async (files) => declared(await readFolder({ ...FILES, ...files }), true);
const verdictIn = async (dump) =>
  (await findingsIn(dump)).find(({ type }) => type === 'stuck-deletion')?.causes[0]?.verdict;

test('a controller whose namespace was not saved is unknown, and dead only on the user’s word', async () => {
  expect(await verdictIn(readFolder(FILES))).toBe('unknown');
  expect(await verdictIn(whole({}))).toBe('dead');
});

test.each([
  ['a kind that no cluster lacks', { 'leases.yaml': listOf() }],
  ['a workload that lost its UID', { 'more.yaml': listOf(object('apps/v1 Deployment', 'a/b', { uid: '' })) }],
])('that word does not cover %s', async (_, files) => {
  expect(await verdictIn(whole(files))).toBe('unknown');
});

test('with -n it covers that namespace alone', async () => {
  const dump = declared(narrow(await readFolder(FILES), { namespaces: ['shop'] }), true);
  expect((await opened(dump)).graph.isLive('ReplicaSet.apps', 'shop')).toBe(true);
  expect(await verdictIn(dump)).toBe('unknown');
});

test.each([
  ['jobs.yaml', `${listOf()}Error from server (Forbidden): jobs.batch is forbidden\n`, 'a refusal'],
  ['jobs', 'Error from server (Forbidden): jobs.batch is forbidden\n', 'a refusal'],
  ['jobs.json', json({ apiVersion: 'v1', kind: 'Status', metadata: {}, code: 403 }), 'an error'],
  ['more.json', json({ metadata: { name: 'a', uid: 'a' } }), 'neither they nor their path'],
])('it is refused where %s shows that something is missing', async (path, content, why) => {
  await expect(whole({ [path]: content })).rejects.toThrow(new RegExp(`taken as whole.*${path}\\): ${why}`));
});

test('what Ownerscope wrote keeps its own coverage', async () => {
  const sample = await readSample();
  expect(declared(sample, true)).toBe(sample);
});
