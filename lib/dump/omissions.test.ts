import { dump as yaml } from 'js-yaml';
import { expect, test } from 'vitest';
import { describeOmission } from '@/lib/model/source/dump-report';
import { findingsIn, json, list, object, readFile, readFolder } from './testing/saved';

const DESCRIBED = 'Name:         web\nNamespace:    shop\nLabels:       <none>\n';
const pod = object('v1 Pod', 'shop/web');

test.each([
  ['kubectl describe', DESCRIBED],
  ['a table', 'NAME   READY   STATUS\nweb    1/1     Running\n'],
  ['a table', 'pod/web   1/1   Running   0   3h5m\n'],
  ['a table', 'N     U\nweb   0a1b\n'],
  ['-o name', 'pod/web\nservice/web\n'],
  ['Go’s notation', 'map[apiVersion:v1 kind:Pod metadata:map[name:web uid:0a1b]]'],
  ['a kubeconfig', 'apiVersion: v1\nkind: Config\nclusters: []\n'],
  ['an error that kubectl printed', 'error: You must be logged in to the server (Unauthorized)\n'],
  ['an error that the API server answered', json({ apiVersion: 'v1', kind: 'Status', metadata: {} })],
  ['snake_case', json({ api_version: 'v1', kind: 'Pod', metadata: { uid: 'a', resource_version: '1' } })],
  ['mistyped', json({ ...pod, kind: 'pod' })],
  ['mistyped', json({ ...pod, kind: 'Pod.' })],
  ['Events', json(list([object('v1 Event', 'shop/e')]))],
  ['an xz archive', Buffer.from('\xfd7zXZ\0', 'latin1')],
])('a file that holds nothing else is named as %s', async (form, content) => {
  await expect(readFile(content)).rejects.toThrow(form);
});

test('all that is passed over is counted, with its reason and its first file', async () => {
  const { records, passedOver = [] } = await readFolder({
    'a.log': '',
    'b.log': '',
    'described.txt': DESCRIBED,
    'manifest.yaml': 'apiVersion: v1\nkind: Service\nmetadata: {name: web}\n',
    'pods.yaml': `$ kubectl get pods -o yaml\n${yaml(list([pod]))}$\n`,
    'twice.json': json(pod),
  });
  expect(records).toHaveLength(1);
  expect(passedOver.map(describeOmission)).toEqual([
    'Passed over 2 files (the first a.log): logs, or not named as JSON, YAML, text or an archive.',
    'Passed over 1 file (described.txt): the output of `kubectl describe`.',
    'Passed over 1 object (in manifest.yaml): without a UID or a name, such as manifests that were never applied.',
    'Passed over 2 lines (the first in pods.yaml): text that is neither JSON nor YAML.',
    'Passed over 1 object (in twice.json): saved twice, so the later copy counts.',
  ]);
});

test('no finding is built on UIDs that repeat', async () => {
  const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'ReplicaSet', name: 'web', uid: 'MASKED' }];
  const masked = [
    object('v1 Pod', 'shop/a', { uid: 'MASKED', ownerReferences, deletionTimestamp: '2026-03-01T10:00:00Z' }),
    object('apps/v1 ReplicaSet', 'bank/web', { uid: 'MASKED' }),
  ];
  await expect(readFile(json(list(masked)))).rejects.toThrow('2 objects: UIDs repeat');
  const dump = await readFile(json(list([...masked, object('v1 Pod', 'shop/b', { ownerReferences })])));
  expect(dump.passedOver).toMatchObject([{ count: 2, why: expect.stringContaining('UIDs repeat') }]);
  expect(await findingsIn(dump)).toEqual([]);
});

test.each([
  ['pod/shop/copy.json', 'Pod'],
  ['shop/pod/web.json', 'Pod'],
  ['configmap/shop/secret.json', 'ConfigMap'],
])('an object without a kind in %s is a %s', async (path, kind) => {
  expect((await readFolder({ [path]: json({ metadata: pod.metadata }) })).records).toMatchObject([{ kind }]);
});

test('an object’s own name does not tell its kind', async () => {
  const { metadata } = object('v1 Pod', 'shop/service');
  await expect(readFolder({ 'widget/service.json': json({ metadata }) })).rejects.toThrow(
    'what kind they are',
  );
});

test('the files of two clusters are never mixed', async () => {
  const system = (uid) => json(object('v1 Namespace', 'kube-system', { uid }));
  await expect(readFolder({ 'a.json': system('a'), 'b.json': system('b') })).rejects.toThrow(
    'b.json is from another cluster',
  );
});
