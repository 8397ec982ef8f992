import pLimit from 'p-limit';
import type { Action } from '@/lib/model/actions/action';
import { Problem } from '@/lib/model/errors/problem';
import type { ControlPlane, ControlPlaneOptions } from '../../cluster/control-plane';
import { startKubelets } from '../../cluster/kubelets';
import type { KubeObject } from '../../cluster/objects';
import { AUDIT_FLAGS } from '../../history/audit';
import { Engine } from '../../support/engine';
import { until } from '../../support/until';
import { Operator } from '../operator';
import { describe, fateErrors, fateOf, hangErrors, isCertain, isRefused, type WorldRun } from './errors';
import { HistoryCheck, type HistoryTotals } from './history';
import { atRest, type Snapshot, snapshot } from './observe';
import { throwAction } from './random-action';
import { causesBackOff, NAMESPACES, RandomWorld, worldOf } from './random-world';

export const MOST_UNCERTAIN = 0.02;
export const CLUSTER_OPTIONS: ControlPlaneOptions = {
  apiServerFlags: AUDIT_FLAGS,
  controllerFlags: ['--pvclaimbinder-sync-period=2s'],
};

const THROWS = 40;
/** The Pod collector alone takes up to 80 s to believe that a Node has gone. */
const SETTLES_WITHIN = 100_000;

/** A world that is still settling, as after a collector's retry, can change between the plan and the action. */
function unlessReplanned(error: unknown): undefined {
  if (error instanceof Problem && error.status === 409) return undefined;
  throw error;
}

/** Throws until an action is allowed, and performs that. Nothing if the whole world was collected beforehand. */
async function act(
  operatorFor: (action: Action) => Operator,
  world: RandomWorld,
  objects: KubeObject[],
): Promise<WorldRun | undefined> {
  for (let count = 0; count < THROWS; count += 1) {
    const action = throwAction(world.dice, objects);
    if (!action) continue;
    const operator = operatorFor(action);
    const plan = await operator.plan(action);
    if (!plan.allowed) continue;
    const hung = objects.filter((object) => isRefused(operator.engine, object));
    const results = await operator.perform(action, plan).catch(unlessReplanned);
    if (results) return { index: world.index, objects, hung, action, forecast: plan.forecast };
  }
  return undefined;
}

export async function caughtUp(engine: Engine, objects: Snapshot): Promise<void> {
  const isSeen = ({ metadata: { uid, resourceVersion } }: KubeObject) =>
    Number(engine.graph.object(uid)?.resourceVersion) >= Number(resourceVersion);
  await until('the engine to catch up', () => objects.values().every(isSeen));
}

export async function stageWorlds(
  cluster: ControlPlane,
  worlds: RandomWorld[],
  begin: (world: RandomWorld) => Promise<void>,
): Promise<Snapshot> {
  await Promise.all(NAMESPACES.map((name) => cluster.namespace(name)));
  await pLimit(24).map(worlds, (world) => world.build());
  // The collector overlooks a reference that is spoilt in place, until it next starts.
  await cluster.restartControllerManager();
  await atRest(cluster);
  await pLimit(16).map(worlds, begin);
  return atRest(cluster);
}

/** A wrong forecast shows as a wait that runs out, and is then reported in full. */
async function wrongOnceSettled(cluster: ControlPlane, runs: WorldRun[], engine?: Engine): Promise<string[]> {
  const wrongIn = (after: Snapshot) =>
    runs.flatMap((run) => {
      const errors = fateErrors(run, after);
      if (engine && errors.length === 0) errors.push(...hangErrors(run, engine));
      return errors.length > 0 ? describe(run, errors, after) : [];
    });
  const areTrue = async () => wrongIn(await snapshot(cluster)).length === 0;
  await until('the forecasts to come true', areTrue, SETTLES_WITHIN).catch(() => undefined);
  return wrongIn(await atRest(cluster));
}

/** A StatefulSet makes its revision again while it is deleted in the foreground, and the collector takes each in its own time. */
export function isRecreated(
  { kind, metadata: { ownerReferences = [], deletionTimestamp } }: KubeObject,
  all: Snapshot,
): boolean {
  const isWaiting = ({ uid }: { uid: string }) => {
    const owner = all.get(uid);
    return (
      owner?.kind === 'StatefulSet' &&
      owner.metadata.deletionTimestamp &&
      owner.metadata.finalizers?.includes('foregroundDeletion')
    );
  };
  return kind === 'ControllerRevision' && !deletionTimestamp && ownerReferences.some(isWaiting);
}

async function compare(cluster: ControlPlane, engine: Engine, worlds: RandomWorld[]) {
  await using history = new HistoryCheck(cluster, engine);
  const before = await stageWorlds(cluster, worlds, (world) => world.beginDeletion());
  await caughtUp(engine, before);
  await history.mark(before);
  const byName = (object: KubeObject) => `${object.kind} ${object.metadata.name}`;
  const objects = Map.groupBy(
    [...before.values()]
      .filter((object) => !isRecreated(object, before))
      .sort((a, b) => byName(a).localeCompare(byName(b))),
    worldOf,
  );
  // No order of events shows that an object was deleted along with its owner, so the history is told of those requests.
  const [silent, telling] = [new Operator(engine), new Operator(engine, undefined, history.journal)];
  const operatorFor = ({ uids }: Action) => (uids.length > 1 ? telling : silent);
  const acted = await pLimit(8).map(worlds, (world) =>
    act(operatorFor, world, objects.get(world.index) ?? []),
  );
  const runs = acted.filter((run) => run !== undefined);

  const prompt = runs.filter((run) => !run.objects.some(causesBackOff));
  const wrong = await wrongOnceSettled(cluster, prompt);
  // A restart has the controllers look at everything again, so nothing can hide behind a back-off.
  await cluster.restartControllerManager();
  wrong.push(...(await wrongOnceSettled(cluster, runs, engine)));
  const after = await snapshot(cluster);
  const harmed = (objects.get(NaN) ?? []).filter(
    (object) => fateOf(after.get(object.metadata.uid)) !== 'stays',
  );
  wrong.push(...harmed.map((object) => `${byName(object)} is in no world, and was deleted`));
  const recorded = await history.compare(runs, after);
  const distinct = new Map(wrong.map((text) => [text.split(':')[0], text])).values();
  return { runs, wrong: [...distinct, ...recorded.wrong], history: recorded.totals };
}

/** Builds the worlds side by side on a fresh control plane, acts on each, and holds each forecast and the history to what happens. */
export async function compareWithKubernetes(
  cluster: ControlPlane,
  seed: string,
  indexes: number[],
): Promise<{ runs: WorldRun[]; wrong: string[]; history: HistoryTotals }> {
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

export function totalsOf(runs: WorldRun[]) {
  const sum = (count: (run: WorldRun) => number) => runs.reduce((total, run) => total + count(run), 0);
  return {
    objects: sum(({ objects }) => objects.length),
    gone: sum(({ forecast }) => forecast.counts.gone),
    stuck: sum(({ forecast }) => forecast.counts.stuck),
    uncertain: sum(({ forecast }) => forecast.counts.uncertain),
    hangs: sum(({ forecast }) => (isCertain(forecast) ? forecast.hangs.length : 0)),
  };
}
