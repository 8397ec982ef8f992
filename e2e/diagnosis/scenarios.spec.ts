import { matchesGlob } from 'node:path';
import type { ControlPlane } from '../cluster/control-plane';
import { expect, test } from '../fixtures';
import { SCENARIOS } from '../scenarios';
import { type Expectation, type Scenario, stageOf, stageScenarios } from '../scenarios/scenario';
import type { Engine } from '../support/engine';
import { reportCase } from '../support/side-by-side';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { findingSchema } from '@/lib/model/diagnosis/finding';
import { fullViewer } from '@/lib/server/viewers';
import { finalizerUses, holdersOf } from '@/lib/views/finalizers';
import { answersOf } from './cases';

function fits(pattern: string | undefined, text = '') {
  return pattern === undefined || matchesGlob(text, pattern);
}

function meets(
  { expect: wanted, cause, finalizer, verdicts, says }: Expectation,
  detail: Detail | undefined,
) {
  if (!detail) return false;
  const causes = [
    ...(detail.deletion?.causes ?? []),
    ...detail.findings.flatMap((finding) => finding.causes),
  ];
  if (says && !causes.some(({ summary, advice }) => says.test(`${summary} ${advice.summary}`))) return false;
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

async function expectAnswers(cluster: ControlPlane, watcher: Engine, scenario: Scenario) {
  const answers = answersOf(watcher);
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
    if (!expectation.together) continue;
    const together = () =>
      watcher.diagnosis
        .findingsOf(objects[0]!.metadata.uid)
        .map(({ finding }) => [finding.objectCount, finding.causeCount]);
    await expect.poll(together, scenario.namespace).toEqual([[expectation.together, 1]]);
  }
}

/** Resolves once each scenario has got its answers or failed to, so that what holds of them all can be asked. */
async function stageAll(cluster: ControlPlane, watcher: Engine) {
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
  const answered = new Map(
    SCENARIOS.map((scenario) => [scenario, expectAnswers(cluster, watcher, scenario)]),
  );
  await Promise.allSettled(answered.values());
  return { cluster, watcher, answered, everDead, everTroubled };
}

type Case = (staged: Awaited<ReturnType<typeof stageAll>>) => Promise<void>;

function getsItsAnswer(scenario: Scenario): Case {
  return async ({ watcher, answered }) => {
    await answered.get(scenario);
    for (const { type, says } of scenario.findings ?? []) {
      const ofType = watcher.diagnosis.findings().filter(({ finding }) => finding.type === type);
      expect(ofType.map(({ finding }) => finding.summary)).toEqual([expect.stringMatching(says)]);
    }
  };
}

const CASES: Record<string, Case> = {
  ...Object.fromEntries(
    SCENARIOS.map((scenario) => [`${scenario.namespace} gets its answer`, getsItsAnswer(scenario)]),
  ),

  'the Finalizers page agrees with each object': async ({ watcher }) => {
    const viewer = fullViewer({ admin: true });
    const uses = finalizerUses(watcher.diagnosis, undefined, viewer);
    for (const { name, verdicts } of uses) {
      const groups = holdersOf(watcher.diagnosis, { finalizer: name }, viewer);
      expect(groups.map(({ judgement, total }) => ({ verdict: judgement.verdict, holders: total }))).toEqual(
        verdicts,
      );
      for (const { judgement, uids } of groups)
        for (const uid of uids)
          expect(watcher.diagnosis.judge(watcher.graph.object(uid)!, name).verdict).toBe(judgement.verdict);
    }
    const tracking = uses.find(({ name }) => name === 'batch.kubernetes.io/job-tracking');
    expect(tracking?.verdicts.map(({ verdict }) => verdict)).toEqual(
      expect.arrayContaining(['unknown', 'alive']),
    );
  },

  'no finalizer was ever falsely dead': async ({ everDead }) => {
    const mayBeDead = SCENARIOS.flatMap(({ expected }) => expected).filter(({ verdicts }) =>
      verdicts?.includes('dead'),
    );
    expect([...everDead].filter((name) => !mayBeDead.some(({ finalizer }) => fits(finalizer, name)))).toEqual(
      [],
    );
  },

  'no healthy scenario ever had a finding': async ({ everTroubled }) => {
    expect([...everTroubled].filter((namespace) => namespace.includes('healthy'))).toEqual([]);
  },

  'leftovers and dead dependencies are only those that were staged': async ({ watcher }) => {
    const titles = (type: string) =>
      watcher.diagnosis
        .findings()
        .flatMap(({ finding }) => (finding.type === type ? finding.title.summary : []))
        .sort();
    const uninstalled = ['certificate', 'database', 'hypervisor', 'realm'];
    expect(titles('leftover')).toEqual(uninstalled.map((name) => `2 objects of controller ${name}-operator`));
    expect(titles('dead-dependency')).toEqual([
      'APIService v1beta1.s27.example.com',
      'CustomResourceDefinition gadgets.s28.example.com',
      'ValidatingWebhookConfiguration s09-webhook-blocks-patch',
      'ValidatingWebhookConfiguration s13-orphan-finalizer',
    ]);
  },

  'every finding fits the schema and has an id of its own, and none blames the collector': async ({
    watcher,
  }) => {
    const findings = watcher.diagnosis.findings().map(({ finding }) => findingSchema.parse(finding));
    expect(findings.filter(({ type }) => type === 'collector-stalled')).toEqual([]);
    expect(new Set(findings.map(({ id }) => id)).size).toBe(findings.length);
  },

  'a namespace tells what will hold it once its Pod has gone': async ({ cluster, watcher }) => {
    const namespace = await cluster.in('').get('namespace/s05-namespace-pod-finalizer');
    expect(answersOf(watcher).next(namespace)).toEqual(['finalizer ConfigMap/ledger']);
  },
};

for (const title of Object.keys(CASES))
  test(title, ({ startCluster, engine }) =>
    reportCase(CASES, async () => {
      const cluster = await startCluster();
      const staged = await stageAll(
        cluster,
        await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 5000 }),
      );
      return (check) => check(staged);
    }),
  );
