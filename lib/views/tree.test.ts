import { expect, test } from 'vitest';
import { treeLines } from '@/lib/cli/tree-lines';
import { heldBy, recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { type TreeLimits, treeOf } from './tree';

const ofRelease = {
  annotations: { 'meta.helm.sh/release-name': 'shop', 'meta.helm.sh/release-namespace': 'shop' },
};
const under = (kind: string, name: string, changes: object = { controller: true }) => ({
  ownerReferences: [referenceTo(kind, name, changes)],
});
const revision = (version: string) =>
  recordOf('Secret', `sh.helm.release.v1.shop.v${version}`, {
    labels: { owner: 'helm', name: 'shop', version },
  });
const pod = (name: string, status: object) =>
  recordOf('Pod', name, under('ReplicaSet', 'web-1'), { spec: {}, status });
const crashing = {
  phase: 'Running',
  containerStatuses: [{ state: { waiting: { reason: 'CrashLoopBackOff' } } }],
};
const two = { spec: { replicas: 2 }, status: { readyReplicas: 1 } };
const SHOP = [
  revision('9'),
  revision('10'),
  recordOf('Deployment', 'web', ofRelease, two),
  // A Deployment copies its annotations to its ReplicaSets.
  recordOf('ReplicaSet', 'web-1', { ...ofRelease, ...under('Deployment', 'web') }, two),
  pod('web-1-a', { phase: 'Pending' }),
  pod('web-1-b', crashing),
  recordOf('ClusterRole', 'web', ofRelease),
];

/** The cells of each row, with one bar between them. */
function printed(records: ObjectRecord[], uid: string, limits?: TreeLimits) {
  const { diagnosis } = settled(...records);
  return treeLines(treeOf(diagnosis, uid, limits)!, { now: diagnosis.now() }).map((line) =>
    line.replace(/(?<=[^\s│]) {3,}/g, ' | ').trim(),
  );
}

test('one chain of owners and the dependents read as one tree, from the release down', () => {
  const { diagnosis } = settled(...SHOP);
  const tree = treeOf(diagnosis, 'ReplicaSet/web-1')!;
  expect(tree.owners.nodes[0]!.next.nodes[0]!.object.name).toBe('sh.helm.release.v1.shop.v10');
  expect(treeLines(tree, { now: diagnosis.now() })).toEqual([
    'NAMESPACE   NAME                       RELATION               STATUS             AGE',
    'shop        Helm release shop                                                    1 d',
    'shop        └─ Deployment/web          manages (Helm)         1/2 ready          1 d',
    'shop           └─ ReplicaSet/web-1 ◀   controller, blocking   1/2 ready          1 d',
    'shop              ├─ Pod/web-1-a       controller, blocking   Pending            1 d',
    'shop              └─ Pod/web-1-b       controller, blocking   CrashLoopBackOff   1 d',
  ]);
});

test('a release lists what it installed in any namespace, and not what bears copies of its mark', () => {
  expect(printed(SHOP, 'Secret/sh.helm.release.v1.shop.v10', { depth: 1 }).slice(2)).toEqual([
    '- | ├─ ClusterRole/web | manages (Helm) | 1 d',
    'shop | └─ Deployment/web | manages (Helm) | 1/2 ready | 1 d',
    '└─ 1 more ReplicaSet',
  ]);
});

test('a list that is cut keeps the one that is failing', () => {
  expect(printed(SHOP, 'ReplicaSet/web-1', { alike: 1 }).slice(-2)).toEqual([
    expect.stringContaining('Pod/web-1-b'),
    '└─ 1 more Pod',
  ]);
  expect(printed(SHOP, 'Deployment/web', { nodes: 1 }).at(-1)).toBe('└─ 2 more Pods');
});

test('several owners are a tree of their own, with one that is gone and one that is out of sight', () => {
  const secret = recordOf('Secret', 'shared', {
    ownerReferences: [referenceTo('Widget', 'a', { blockOwnerDeletion: false }), referenceTo('Widget', 'b')],
  });
  const widget = recordOf('Widget', 'a', {
    annotations: { 'argocd.argoproj.io/tracking-id': 'hosts:example.com/Widget:shop/a' },
  });
  expect(printed([widget, secret], secret.uid).slice(3)).toEqual([
    'shop | ├─ Widget/a | owner | 1 d',
    '- | │  └─ Application/hosts | manages (Argo CD) | not in sight',
    'shop | └─ Widget/b | owner, blocking, gone | not in sight',
  ]);
});

test('a loop of owners ends, and a finalizer has its verdict', () => {
  const a = recordOf('ConfigMap', 'a', { ...under('ConfigMap', 'b'), ...heldBy('example.com/hold') });
  const lines = printed([a, recordOf('ConfigMap', 'b', under('ConfigMap', 'a'))], a.uid);
  expect(lines.filter((line) => line.includes('see above'))).toHaveLength(2);
  expect(lines[2]).toBe('shop | ConfigMap/a | stuck | 1 d | example.com/hold (unknown)');
});

test('an Application that only lists an object is above it, and has it below', () => {
  const resources = [{ kind: 'ConfigMap', namespace: 'shop', name: 'flags' }];
  const records = [
    recordOf('Application', 'shop', {}, { status: { resources } }),
    recordOf('ConfigMap', 'flags'),
  ];
  expect(printed(records, 'ConfigMap/flags').slice(1)).toEqual([
    'shop | Application/shop | 1 d',
    'shop | └─ ConfigMap/flags ◀ | manages (Argo CD) | 1 d',
  ]);
  expect(printed(records, 'Application/shop')).toHaveLength(3);
});

test('text from the cluster cannot move the cursor', () => {
  const hostile = recordOf('ConfigMap', 'a\x1b[2Jb', { finalizers: ['x\ny'] });
  expect(printed([hostile], hostile.uid)[1]).toBe('shop | ConfigMap/a [2Jb | 1 d | x y (unknown)');
});

test('a chain that is deeper than the stack is cut, and says so', () => {
  const chain = Array.from({ length: 3000 }, (_, index) =>
    recordOf('Widget', `w${index}`, index > 0 ? under('Widget', `w${index - 1}`) : {}),
  );
  expect(printed(chain, 'Widget/w0').at(-1)).toBe('└─ 1 more Widget');
});
