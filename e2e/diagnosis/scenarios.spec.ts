import { matchesGlob } from 'node:path';
import { expect, test } from '../fixtures';
import { SCENARIOS } from '../scenarios';
import { type Expectation, stageOf, stageScenarios } from '../scenarios/scenario';
import type { Detail } from '@/lib/model/detail';
import { findingSchema } from '@/lib/model/finding';
import { answersOf } from './cases';

function fits(pattern: string | undefined, text = '') {
  return pattern === undefined || matchesGlob(text, pattern);
}

function meets({ expect: wanted, cause, finalizer, verdicts }: Expectation, detail: Detail | undefined) {
  if (!detail) return false;
  if (wanted === 'quiet') return detail.findings.length === 0;
  if (wanted === 'deleting') return detail.deletion?.state === 'deleting' && detail.findings.length === 0;
  if (wanted !== 'stuck') return detail.findings.some(({ type }) => type === wanted);
  return (
    detail.deletion?.state === 'stuck' &&
    detail.findings.some(({ type }) => type === 'stuck-deletion') &&
    detail.deletion.causes.some(
      (found) =>
        fits(cause, `${found.object.kind}/${found.object.name}`) &&
        fits(finalizer, found.finalizer) &&
        (!verdicts || verdicts.includes(found.verdict!)),
    )
  );
}

test('every scenario gets its answer, with no false dead and no finding on a healthy one', async ({
  startCluster,
  engine,
}) => {
  const cluster = await startCluster();
  const watcher = await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 5000 });
  const answers = answersOf(watcher);
  const everDead = new Set<string>();
  const everTroubled = new Set<string>();
  watcher.subscribe(() => {
    for (const { causes, affected } of watcher.diagnosis.findings()) {
      for (const { verdict, finalizer } of causes) if (verdict === 'dead') everDead.add(finalizer!);
      for (const { namespace } of affected) everTroubled.add(namespace ?? '');
    }
  });
  await stageScenarios(cluster, SCENARIOS, answers.seen);
  await answers.outlast(6000);

  for (const scenario of SCENARIOS) {
    for (const expectation of scenario.expected) {
      const objects = await stageOf(cluster, scenario).select(expectation.objects);
      expect(objects).not.toEqual([]);
      const misses = () =>
        objects
          .filter((object) => !meets(expectation, answers.detail(object)))
          .map((object) => [
            object.metadata.name,
            answers.stuckOn(object),
            answers.verdicts(object),
            answers.findings(object),
          ]);
      await expect.poll(misses, `${scenario.namespace}: ${JSON.stringify(expectation)}`).toEqual([]);
    }
  }

  const mayBeDead = SCENARIOS.flatMap(({ expected }) => expected).filter(({ verdicts }) =>
    verdicts?.includes('dead'),
  );
  expect([...everDead].filter((name) => !mayBeDead.some(({ finalizer }) => fits(finalizer, name)))).toEqual(
    [],
  );
  expect([...everTroubled].filter((namespace) => namespace.includes('healthy'))).toEqual([]);
  const findings = watcher.diagnosis.findings().map(({ finding }) => findingSchema.parse(finding));
  expect(findings.filter(({ type }) => type === 'collector-stalled')).toEqual([]);
  expect(new Set(findings.map(({ id }) => id)).size).toBe(findings.length);

  const namespace = await cluster.in('').get('namespace/s05-namespace-pod-finalizer');
  expect(answers.next(namespace)).toEqual(['finalizer ConfigMap/ledger']);
});
