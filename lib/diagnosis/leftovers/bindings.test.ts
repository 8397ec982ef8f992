import { expect, test } from 'vitest';
import { foundBy } from '@/lib/diagnosis/testing/leftovers';
import { recordOf, settled, STUCK_AFTER } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';

const account = (name: string, namespace = 'shop') => ({ kind: 'ServiceAccount', name, namespace });
const binding = (name: string, subjects: object[], metadata: object = {}, kind = 'ClusterRoleBinding') =>
  recordOf(kind, name, metadata, { roleRef: { kind: 'ClusterRole', name: 'edit' }, subjects });
const ofCi = binding('ci', [account('ci')]);

test('the bindings of a ServiceAccount that is gone are one finding', () => {
  const local = binding('ci', [{ kind: 'ServiceAccount', name: 'ci' }], {}, 'RoleBinding');
  expect(foundBy(settled(ofCi, local))).toEqual([['ClusterRoleBinding/ci', 'RoleBinding/ci']]);
  expect(foundBy(settled(binding('old', [account('default', 'gone')])))).toHaveLength(1);
});

test.each<[string, ObjectRecord[]]>([
  ['whose account is there', [ofCi, recordOf('ServiceAccount', 'ci')]],
  [
    'whose account a workload still names',
    [ofCi, recordOf('Deployment', 'ci', {}, { spec: { template: { spec: { serviceAccountName: 'ci' } } } })],
  ],
  [
    'with another subject that is there',
    [binding('parts', [account('ci'), account('cd')]), recordOf('ServiceAccount', 'cd')],
  ],
  ['with a user among its subjects', [binding('both', [account('ci'), { kind: 'User', name: 'ana' }])]],
  ['with no subjects', [binding('none', [])]],
  ['to a default account that Kubernetes will make', [binding('own', [account('default')])]],
  [
    'that Kubernetes made',
    [binding('x', [account('ci')], { labels: { 'kubernetes.io/bootstrapping': 'rbac-defaults' } })],
  ],
  [
    'to an account of Kubernetes’ own',
    ['system:controller:hpa', 'add-on'].map((name) => binding(name, [account('hpa', 'kube-system')])),
  ],
  ['that a distribution made', [binding('eks:fargate', [account('fargate', 'kube-system')])]],
  [
    'that a release may still want',
    [
      binding('x', [account('ci')], {
        annotations: { 'meta.helm.sh/release-name': 'a', 'meta.helm.sh/release-namespace': 'shop' },
      }),
    ],
  ],
])('a binding %s is no leftover', (_, records) => expect(foundBy(settled(...records))).toEqual([]));

test('an account is not gone where its kind is unseen, or just after its deletion', () => {
  const own = recordOf('ServiceAccount', 'ci');
  const state = settled(ofCi, own);
  state.store.remove(own);
  expect(foundBy(state)).toEqual([]);
  state.clock.now += STUCK_AFTER;
  expect(foundBy(state)).toHaveLength(1);
  state.store.setCoverage({ groupKind: 'ServiceAccount', state: 'forbidden' });
  expect(foundBy(state)).toEqual([]);
});
