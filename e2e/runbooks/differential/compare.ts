import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Goal, Runbook, RunReport } from '@/lib/model/actions/runbook';
import { Runbooks } from '@/lib/runbooks/runbooks';
import { caughtUp, isRecreated, stageWorlds } from '../../actions/differential/compare';
import { fateOf } from '../../actions/differential/errors';
import { atRest, type Snapshot } from '../../actions/differential/observe';
import { RandomWorld, worldOf } from '../../actions/differential/random-world';
import { HOLD, Operator } from '../../actions/operator';
import type { ControlPlane } from '../../cluster/control-plane';
import { startKubelets } from '../../cluster/kubelets';
import type { KubeObject } from '../../cluster/objects';
import { Engine } from '../../support/engine';

/** Longer than the Pod collector needs to believe that a Node has gone, which a restart would begin again. */
const RESTART_MS = 90_000;

export interface RunbookRun {
  index: number;
  objects: KubeObject[];
  goal: KubeObject;
  runbook: Runbook;
  report: RunReport;
}

const nameOf = ({ kind, metadata }: KubeObject) => `${kind} ${metadata.name}`;

function errorsOf({ objects, goal, runbook, report }: RunbookRun, after: Snapshot): string[] {
  const { gone, stuck, uncertain, afterwards } = runbook.forecast;
  const uidsIn = (...lists: { uid: string }[][]) => new Set(lists.flat().map(({ uid }) => uid));
  const [mayGo, mayHang] = [uidsIn(gone, uncertain, afterwards?.gone ?? []), uidsIn(stuck)];
  const unlisted = objects.filter((object) => {
    const { uid } = object.metadata;
    const fate = fateOf(after.get(uid));
    return fate !== fateOf(object) && !mayGo.has(uid) && !(fate === 'stuck' && mayHang.has(uid));
  });
  const isReached = report.reached && !after.has(goal.metadata.uid);
  return [
    ...unlisted.map((object) => `${nameOf(object)} was deleted, and not listed`),
    ...(runbook.complete && !isReached
      ? [`it was complete, and did not reach its goal: ${report.stopped}`]
      : []),
  ];
}

function describe(run: RunbookRun, errors: string[]): string {
  const objects = run.objects.map((object) => {
    const { deletionTimestamp, finalizers = [], ownerReferences = [] } = object.metadata;
    const owners = ownerReferences.map(
      (one) => `${one.apiVersion} ${one.kind} ${one.name}${one.blockOwnerDeletion ? '!' : ''}`,
    );
    return `    ${nameOf(object)}${deletionTimestamp ? ' terminating' : ''} [${finalizers.join()}] of [${owners.join()}]`;
  });
  const steps = run.runbook.steps.map(
    ({ state, summary }, index) => `  ${state}: ${summary} (${run.report.steps[index]?.results.length})`,
  );
  return [`World ${run.index}, ${nameOf(run.goal)}: ${errors.join('; ')}`, ...steps, ...objects].join('\n');
}

async function compare(cluster: ControlPlane, engine: Engine, worlds: RandomWorld[]) {
  const before = await stageWorlds(cluster, worlds, (world) => world.getStuck());
  await caughtUp(engine, before);
  const byWorld = Map.groupBy(
    [...before.values()]
      .filter((object) => !isRecreated(object, before))
      .sort((a, b) => nameOf(a).localeCompare(nameOf(b))),
    worldOf,
  );
  const { actions, viewer } = new Operator(engine);
  const runbooks = new Runbooks(actions);
  const planning = pLimit(4);

  async function unstick({ index, dice }: RandomWorld): Promise<RunbookRun[]> {
    const objects = byWorld.get(index) ?? [];
    const stuck = objects.filter(({ metadata }) => metadata.deletionTimestamp);
    const target = stuck.find(({ kind }) => kind === 'Namespace') ?? dice.pick(stuck);
    if (!target || !engine.graph.object(target.metadata.uid)) return [];
    // Nothing is known of this finalizer's controller, so skipping its clean-up is a choice.
    const goal: Goal = { type: 'unstick', uid: target.metadata.uid, add: [HOLD] };
    const started = await planning(async () => {
      const runbook = await runbooks.plan(goal, viewer);
      if (!runbook.allowed) return undefined;
      const begun = Promise.withResolvers<unknown>();
      const report = runbooks.run(
        { goal, digest: runbook.digest, phrase: runbook.phrase },
        viewer,
        new AbortController().signal,
        begun.resolve,
      );
      await Promise.race([begun.promise, report]);
      return { runbook, report };
    }).catch((error) => {
      // The world was still settling, and nothing was written.
      if (error.status !== 409 && error.status !== 404) throw error;
    });
    return started
      ? [{ index, objects, goal: target, runbook: started.runbook, report: await started.report }]
      : [];
  }

  const running = Promise.all(worlds.map(unstick));
  // After a refusal, the collector's back-off can outlast a run's patience. A restart ends it.
  while (!(await Promise.race([running, sleep(RESTART_MS, undefined, { ref: false })])))
    await cluster.restartControllerManager();
  const runs = (await running).flat();
  await cluster.restartControllerManager();
  const after = await atRest(cluster);
  const harmed = (byWorld.get(NaN) ?? []).filter(
    ({ metadata }) => fateOf(after.get(metadata.uid)) !== 'stays',
  );
  const wrong = runs.flatMap((run) => {
    const errors = errorsOf(run, after);
    return errors.length > 0 ? describe(run, errors) : [];
  });
  return {
    runs,
    wrong: [...wrong, ...harmed.map((object) => `${nameOf(object)} is in no world, and was deleted`)],
  };
}

/** Gets each world stuck on a fresh control plane, runs the runbook for one of its deletions, and holds it to its review. */
export async function runInWorlds(cluster: ControlPlane, seed: string, indexes: number[]) {
  const engine = await Engine.start({ kubeconfig: cluster.kubeconfig, stuckAfter: 300_000 });
  const stopKubelets = startKubelets(cluster);
  try {
    return await compare(
      cluster,
      engine,
      indexes.map((index) => new RandomWorld(cluster, seed, index)),
    );
  } finally {
    await stopKubelets();
    engine.stop();
  }
}
