import type { Write } from '@/lib/forecast/edit';
import { type Prediction, predict } from '@/lib/forecast/forecast';
import { type BoundPods, World } from '@/lib/forecast/world';
import type { Action } from '@/lib/model/action';
import { factsOf } from '@/lib/model/facts';
import { NODE, POD } from '@/lib/model/kinds';
import type { ObjectRecord } from '@/lib/model/record';
import { compareRefs, type Ref } from '@/lib/model/ref';
import { say } from '@/lib/model/sentence';
import { inSlices } from '@/lib/model/steps';
import type { Viewer } from '@/lib/model/viewer';
import type { ApiServer } from './api-server';
import { assess, type Assessed } from './assess';
import type { Scene } from './assessment';
import type { Inquiry } from './compose-plan';
import { findOutdated } from './freshness';
import { preflight, sampleOf, type Trial } from './preflight';

const WITNESSES = 30;
const NODES_LISTED = 20;

interface Means {
  scene: Scene;
  /** Resolves once what diagnosis has asked for has arrived. */
  settled(): Promise<void>;
  /** Absent on a dump. */
  api?: ApiServer;
  readOnly: boolean;
}

function writesOf(assessed: readonly Assessed[]): Write[] {
  return assessed.flatMap(({ target, edit }) => (target && edit ? [{ target, edit }] : []));
}

function accepted(assessed: readonly Assessed[]): Assessed[] {
  return assessed.filter(({ refusal }) => !refusal);
}

/** The targets, their new owners, and whatever a `dead` verdict rests on. */
function witnessesOf(scene: Scene, assessed: readonly Assessed[]): Ref[] {
  const sample = sampleOf(writesOf(assessed));
  const owners = sample.flatMap(({ edit }) => (edit.type === 'update' ? (edit.addOwners ?? []) : []));
  const evidence = [...new Set(assessed.map(({ judgement }) => judgement))]
    .flatMap((judgement) => (judgement?.verdict === 'dead' ? judgement.evidence : []))
    .flatMap(({ parts }) => parts.flatMap(({ ref }) => ref ?? []));
  const all: Ref[] = [
    ...sample.map(({ target }) => target),
    ...owners.flatMap(({ uid }) => scene.find(uid) ?? []),
    ...evidence,
  ];
  const distinct = new Map(all.map((ref) => [`${ref.kind}/${ref.namespace ?? ''}/${ref.name}`, ref]));
  return [...distinct.values()].slice(0, WITNESSES);
}

async function boundPodsOf({ api, scene }: Means, writes: readonly Write[]): Promise<BoundPods> {
  const nodes = writes.map(({ target }) => target).filter(({ groupKind }) => groupKind === NODE);
  const podsOn = async (node: ObjectRecord): Promise<ObjectRecord[]> =>
    api?.podsOn(node) ??
    scene.diagnosis.graph.ofKind(POD).filter((pod) => factsOf(pod, 'pod')?.nodeName === node.name);
  const bound = nodes
    .slice(0, NODES_LISTED)
    .map(async (node) => [node.uid, (await podsOn(node)).sort(compareRefs)] as const);
  return new Map(await Promise.all(bound));
}

/** Checks an action against the graph and the API server, and forecasts it. Nothing is written. */
export async function inquire(means: Means, action: Action, viewer: Viewer): Promise<Inquiry> {
  const { scene, api } = means;
  const { graph } = scene.diagnosis;
  const uids = [...new Set(action.uids)].sort();
  const assessAll = (): Assessed[] => uids.map((uid) => assess(scene, action, uid));
  const checker = means.readOnly ? undefined : api;

  const witnesses = witnessesOf(scene, assessAll());
  const outdated = checker && (await findOutdated(checker, graph, witnesses));
  await means.settled();
  const staleness =
    outdated &&
    say`${outdated} has changed without the watch telling of it, so what this plan rests on is out of date. Try again once the watch has recovered.`;
  const checked = assessAll().map((one) => ({ ...one, refusal: one.refusal ?? staleness }));

  const sample = sampleOf(writesOf(accepted(checked)));
  const trials = checker
    ? await preflight(checker, graph, sample, viewer.identity)
    : new Map<string, Trial>();
  const assessed = checked.map((one): Assessed => {
    const trial = trials.get(one.uid);
    return trial ? { ...one, refusal: trial.refusal, warnings: { ...one.warnings, ...trial.warnings } } : one;
  });

  const passed = accepted(assessed);
  const writes = writesOf(passed.length > 0 ? passed : assessed);
  const boundPods = await boundPodsOf(means, writes);
  const forecast = async (): Promise<{ world: World; prediction: Prediction }> => {
    const world = new World(scene.diagnosis, writes, boundPods);
    return { world, prediction: await inSlices(predict(world, (object) => viewer.sees(object))) };
  };
  let outlook = await forecast();
  if (outlook.world.lacksFacts) {
    await means.settled();
    outlook = await forecast();
  }
  return { scene, action, assessed, trials, writes, ...outlook };
}
