import pLimit from 'p-limit';
import { Actions } from '@/lib/actions/actions';
import type { Action } from '@/lib/model/action';
import type { Forecast } from '@/lib/model/forecast';
import { fullViewer } from '@/lib/server/viewers';
import type { ControlPlane } from '../../cluster/control-plane';
import type { KubeObject } from '../../cluster/objects';
import { Engine } from '../../support/engine';
import { until } from '../../support/until';
import { atRest, type Snapshot, snapshot } from './observe';
import { isShielded, NAMESPACES, RandomGraph } from './random-graph';

const VIEWER = fullViewer({ admin: true });
/** The audit log has specs of its own. */
const UNAUDITED = { begin: async () => '', complete: async () => true };
const THROWS = 40;

export interface Trial {
  index: number;
  /** As they were just before the action. */
  objects: KubeObject[];
  action: Action;
  forecast: Forecast;
}

function fateOf(object: KubeObject | undefined): string {
  return !object ? 'gone' : object.metadata.deletionTimestamp ? 'stuck' : 'stays';
}

/** Whatever the forecast does not name must be as it was. */
function errorsOf({ objects, action, forecast }: Trial, after: Snapshot): string[] {
  return objects.flatMap((before) => {
    const { uid, name, ownerReferences = [] } = before.metadata;
    const listed = (['gone', 'stuck', 'uncertain'] as const).find((list) =>
      forecast[list].some((ref) => ref.uid === uid),
    );
    const [foretold, real] = [listed ?? fateOf(before), fateOf(after.get(uid))];
    if (foretold !== 'uncertain' && foretold !== real) return `${name}: forecast ${foretold}, but ${real}`;
    const kept = after.get(uid)?.metadata.ownerReferences ?? [];
    const lost = ownerReferences.filter((owner) => !kept.some((other) => other.uid === owner.uid));
    // The collector may prune a reference that was invalid all along at any time, whatever the action.
    const isByAction = (owner: { uid: string }) =>
      action.uids.includes(uid) ||
      fateOf(after.get(owner.uid)) !== fateOf(objects.find(({ metadata }) => metadata.uid === owner.uid));
    const lostAnOwner = real === 'stays' && lost.some(isByAction);
    const isTold =
      forecast.uncertain.length > 0 || forecast.survivors.some(({ object }) => object.uid === uid);
    return lostAnOwner && !isTold ? `${name}: lost an owner unforetold` : [];
  });
}

function describe({ index, objects, action }: Trial, errors: string[]): string {
  const names = new Map(objects.map(({ metadata }) => [metadata.uid, metadata.name]));
  const lines = objects.map(({ kind, metadata: m }) =>
    JSON.stringify([
      kind,
      m.namespace,
      m.name,
      m.deletionTimestamp && 'terminating',
      m.finalizers,
      m.ownerReferences,
    ]),
  );
  const text = [`Graph ${index}: ${errors.join('; ')}`, JSON.stringify(action), ...lines].join('\n');
  return text.replace(/[\da-f-]{36}/g, (uid) => `#${names.get(uid) ?? 'absent'}`);
}

/** Throws until an action is allowed, and performs that. Nothing if the whole graph was collected beforehand. */
async function act(actions: Actions, graph: RandomGraph, before: Snapshot): Promise<Trial | undefined> {
  const present = graph.objects.flatMap(({ metadata }) => before.get(metadata.uid) ?? []);
  const contents = [...before.values()].filter(
    ({ metadata }) => graph.ownNamespace && metadata.namespace === graph.ownNamespace,
  );
  for (let count = 0; count < THROWS && present.length > 0; count += 1) {
    const action = graph.throwAction(present);
    const plan = action && (await actions.plan(action, VIEWER));
    if (!action || !plan?.allowed) continue;
    await actions.perform({ action, digest: plan.digest, phrase: plan.phrase }, VIEWER);
    return {
      index: graph.index,
      objects: [...new Set([...present, ...contents])],
      action,
      forecast: plan.forecast,
    };
  }
  return undefined;
}

async function stageGraphs(cluster: ControlPlane, graphs: RandomGraph[], engine: Engine): Promise<Snapshot> {
  await Promise.all(NAMESPACES.map((name) => cluster.namespace(name)));
  await pLimit(16).map(graphs, (graph) => graph.build());
  // The collector overlooks a reference that is spoilt in place, until it next starts.
  await cluster.restartControllerManager();
  await atRest(cluster);
  await pLimit(16).map(graphs, (graph) => graph.beginDeletion());
  const before = await atRest(cluster);
  await until('the engine to catch up', () =>
    graphs.every(({ objects }) =>
      objects.every(
        ({ metadata: { uid } }) =>
          engine.graph.object(uid)?.resourceVersion === before.get(uid)?.metadata.resourceVersion,
      ),
    ),
  );
  return before;
}

/** Builds the graphs side by side on a fresh control plane, acts on each, and holds each forecast to what happens. */
export async function compareWithCollector(
  cluster: ControlPlane,
  seed: string,
  indexes: number[],
): Promise<{ trials: Trial[]; wrong: string[] }> {
  const engine = await Engine.start({ kubeconfig: cluster.kubeconfig, stuckAfter: 300_000 });
  try {
    const graphs = indexes.map((index) => new RandomGraph(cluster, seed, index));
    const before = await stageGraphs(cluster, graphs, engine);
    const actions = new Actions({
      engine,
      live: { client: engine.client, audit: UNAUDITED },
      readOnly: false,
    });
    const trials = (await pLimit(8).map(graphs, (graph) => act(actions, graph, before))).flatMap(
      (trial) => trial ?? [],
    );

    const wrongIn = (some: Trial[], after: Snapshot) =>
      some.flatMap((trial) => {
        const errors = errorsOf(trial, after);
        return errors.length > 0 ? describe(trial, errors) : [];
      });
    const prompt = trials.filter(({ objects }) => !objects.some(isShielded));
    const wrongOnceSettled = async (some: Trial[]) => {
      const areTrue = async () => wrongIn(some, await snapshot(cluster)).length === 0;
      // A wrong forecast shows as a wait that runs out, and is then reported in full.
      await until('the forecasts to come true', areTrue, 60_000).catch(() => undefined);
      return wrongIn(some, await atRest(cluster));
    };
    const wrong = await wrongOnceSettled(prompt);
    // A restart has the collector look at everything again, so nothing can hide behind its back-off.
    await cluster.restartControllerManager();
    return { trials, wrong: [...new Set([...wrong, ...(await wrongOnceSettled(trials))])] };
  } finally {
    engine.stop();
  }
}

export function totalsOf(trials: Trial[]) {
  const sum = (count: (trial: Trial) => number) => trials.reduce((total, trial) => total + count(trial), 0);
  return {
    objects: sum(({ objects }) => objects.length),
    gone: sum(({ forecast }) => forecast.counts.gone),
    stuck: sum(({ forecast }) => forecast.counts.stuck),
    uncertain: sum(({ forecast }) => forecast.counts.uncertain),
  };
}
