import { expect, test } from 'vitest';
import { Catalogue } from './catalogue';

test('an exact name wins over a pattern, and a kind chooses between namesakes', () => {
  const catalogue = new Catalogue();
  expect(catalogue.find('cephcluster.ceph.rook.io', 'CephCluster.ceph.rook.io')?.entry.risk).toBe(
    'data-loss',
  );
  expect(catalogue.find('cephblockpool.ceph.rook.io', 'CephBlockPool.ceph.rook.io')?.entry.risk).toBe(
    'external-leak',
  );
  expect(
    catalogue.find('finalizers.fluxcd.io', 'HelmRelease.helm.toolkit.fluxcd.io')?.entry.workloads,
  ).toEqual(['helm-controller']);
  expect(catalogue.find('node-7-deleted', 'SeccompProfile.security-profiles-operator.x-k8s.io')?.suffix).toBe(
    'node-7',
  );
  expect(catalogue.find('bucket-deleted', 'ConfigMap')).toBeUndefined();
});

test("a user's entry wins over a bundled one, but never over Kubernetes' own", () => {
  const catalogue = new Catalogue([{ name: '*', project: 'Ours' }]);
  expect(catalogue.find('finalizer.keda.sh', 'ConfigMap')?.entry.project).toBe('Ours');
  expect(catalogue.find('foregroundDeletion', 'ConfigMap')?.entry.project).toBe('Kubernetes');
});
