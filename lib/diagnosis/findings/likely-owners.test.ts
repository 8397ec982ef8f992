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
