import { expect, test } from 'vitest';
import { recordOf, settled } from '@/lib/diagnosis/testing/world';

test('likely owners are ranked, and the restore that lost the reference is named', () => {
  const sets = ['workers', 'workers-eu', 'other'].map((name) => recordOf('MachineSet', name));
  const machine = recordOf('Machine', 'workers-eu-x7k2p', {
    labels: { 'cluster.x-k8s.io/set-name': 'workers-eu', 'velero.io/restore-name': 'monday' },
  });
  const { findings, detail } = settled(...sets, machine);
  expect(findings(machine)).toEqual(['orphan']);
  expect(detail(machine)?.likelyOwners.map(({ owner }) => owner.name)).toEqual(['workers-eu', 'workers']);
  expect(detail(machine)?.findings[0]?.causes[0]?.summary).toContain('Velero restore monday');
});

test('a workload is likely by any selector that matches, whichever labels that asks for', () => {
  const selectors = {
    'web-x': { matchLabels: { app: 'web', 'pod-template-hash': 'x' } },
    'by-app': { matchLabels: { app: 'web' } },
    'by-expression': { matchExpressions: [{ key: 'app', operator: 'Exists' }] },
    'other-hash': { matchLabels: { app: 'web', 'pod-template-hash': 'y' } },
    'other-label': { matchLabels: { tier: 'web' } },
    refusing: { matchLabels: { app: 'web' }, matchExpressions: [{ key: 'tier', operator: 'Exists' }] },
  };
  const sets = Object.entries(selectors).map(([name, selector]) =>
    recordOf('ReplicaSet', name, {}, { spec: { selector } }),
  );
  const pod = recordOf('Pod', 'web-x-1', { labels: { 'pod-template-hash': 'x', app: 'web' } });
  const { store, detail } = settled(...sets, pod);
  const likely = () => detail(pod)?.likelyOwners.map(({ owner }) => owner.name);
  expect(likely()).toEqual(['web-x', 'by-app', 'by-expression']);
  store.remove(sets[0]!);
  expect(likely()).toEqual(['by-app', 'by-expression']);
});
