import type { Write } from '@/lib/model/actions/edit';
import { predict } from '@/lib/forecast/forecast';
import { type Course, prepareWorld, World } from '@/lib/forecast/world';
import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { Action } from '@/lib/model/actions/action';
import { factsOf } from '@/lib/model/objects/facts';
import { NODE, POD } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref } from '@/lib/model/objects/ref';
import { say } from '@/lib/model/text/sentence';
import { inSlices, type Steps } from '@/lib/async/steps';
import type { Viewer } from '@/lib/model/access/viewer';
import type { ApiServer } from '@/lib/kube/write/api-server';
import { assess, type Assessed } from './assess';
import type { CheckContext } from './assessment';
import type { Inquiry } from './compose-plan';
import { lossesOf } from './in-use';
import { planSaving } from './saving';
import { findOutdated } from './freshness';
import { dryRunSample, sampleOf, type DryRunResult } from './dry-run';

const WITNESSES = 30;
const NODES_LISTED = 20;
const ATTEMPTS = 3;

export interface Means {
  diagnosis: Diagnosis;
  checks: CheckContext;
  /** Resolves once what diagnosis has asked for has arrived. */
  settled(): Promise<void>;
  /** Absent on a dump. */
  api?: ApiServer;
  readOnly: boolean;
  keepsManifests: boolean;
  /** Aborts when nobody waits for the answer any more. A wide forecast takes seconds, which others could use. */
  signal?: AbortSignal;
}

export function writesOf(assessed: readonly Assessed[]): Write[] {
  return assessed.flatMap(({ target, edit }) => (target && edit ? [{ target, edit }] : []));
}

function accepted(assessed: readonly Assessed[]): Assessed[] {
  return assessed.filter(({ refusal }) => !refusal);
}

/** The targets, their new owners, and whatever a `dead` verdict rests on. */
function witnessesOf(checks: CheckContext, assessed: readonly Assessed[]): Ref[] {
  const sample = sampleOf(writesOf(assessed));
  const owners = sample.flatMap(({ edit }) => (edit.type === 'update' ? (edit.addOwners ?? []) : []));
  const evidence = [...new Set(assessed.map(({ judgement }) => judgement))]
    .flatMap((judgement) => (judgement?.verdict === 'dead' ? judgement.evidence : []))
    .flatMap(({ parts }) => parts.flatMap(({ ref }) => ref ?? []));
  const all: Ref[] = [
    ...sample.map(({ target }) => target),
    ...owners.flatMap(({ uid }) => checks.find(uid) ?? []),
    ...evidence,
  ];
  const distinct = new Map(all.map((ref) => [`${ref.kind}/${ref.namespace ?? ''}/${ref.name}`, ref]));
  return [...distinct.values()].slice(0, WITNESSES);
}

async function podsOn({ api, checks }: Means, node: ObjectRecord): Promise<ObjectRecord[] | undefined> {
  return api
    ? api.podsOn(node)
    : checks.diagnosis.graph.ofKind(POD).filter((pod) => factsOf(pod, 'pod')?.nodeName === node.name);
}

/** The Nodes that a course deletes, or that a deletion under way waits for. */
function nodesIn({ diagnosis }: Means, { rounds, underWay = [] }: Course): ObjectRecord[] {
  const awaited = underWay
    .filter(({ groupKind }) => groupKind === POD)
    .flatMap((pod) => diagnosis.waits(pod))
    .flatMap((wait) => (wait.on === 'cause' ? (diagnosis.graph.object(wait.cause.object.uid) ?? []) : []));
  const written = rounds.flatMap(({ writes }) =>
    writes.flatMap(({ target, edit }) => (edit.type === 'delete' ? target : [])),
  );
  return [...new Set([...awaited, ...written])].filter(({ groupKind }) => groupKind === NODE);
}

/** What a forecast needs to read mostly shows only as it is played, so it is played again once that has arrived. */
export async function playInformed<Outcome>(
  means: Means,
  course: Course,
  play: (world: World) => Steps<Outcome>,
): Promise<Outcome> {
  const boundPods = new Map<string, ObjectRecord[]>();
  const listPodsOn = (nodes: ObjectRecord[]): Promise<unknown> =>
    Promise.all(
      nodes
        .sort(compareRefs)
        .slice(0, NODES_LISTED - boundPods.size)
        .map(async (node) => {
          const pods = await podsOn(means, node);
          if (pods) boundPods.set(node.uid, pods);
        }),
    );
  await listPodsOn(nodesIn(means, course));
  for (let attempt = 1; ; attempt += 1) {
    await inSlices(prepareWorld(means.diagnosis.context));
    const world = new World(means.diagnosis, course, boundPods);
    const outcome = await inSlices(play(world), means.signal);
    const [nodes, lacked] = [[...world.unlistedNodes.values()], world.lackedFacts()];
    if (attempt === ATTEMPTS || nodes.length + lacked.length === 0) return outcome;
    const { size } = boundPods;
    await Promise.all([means.settled(), listPodsOn(nodes)]);
    const hasLearned = boundPods.size > size || lacked.some((want) => world.before.graph.facts(want));
    if (!hasLearned) return outcome;
  }
}

export async function forecast(
  means: Means,
  course: Course,
  viewer: Viewer,
): Promise<Pick<Inquiry, 'world' | 'prediction'>> {
  const outcome = await playInformed(means, course, function* (world) {
    return { world, prediction: yield* predict(world, (object) => viewer.sees(object)) };
  });
  // Who uses what goes changes no forecast, so it is waited for without playing again.
  if (lossesOf(outcome.world, outcome.prediction).some(({ isComplete }) => !isComplete))
    await means.settled();
  return outcome;
}

/** Checks an action against the graph and the API server, and forecasts it. Nothing is written. */
export async function inquire(means: Means, action: Action, viewer: Viewer): Promise<Inquiry> {
  const { checks, api } = means;
  const { graph } = checks.diagnosis;
  const uids = [...new Set(action.uids)].sort();
  const assessAll = (): Assessed[] => uids.map((uid) => assess(checks, action, uid));
  const checker = means.readOnly ? undefined : api;

  const witnesses = witnessesOf(checks, assessAll());
  const outdated = checker && (await findOutdated(checker, graph, witnesses));
  await means.settled();
  const staleness =
    outdated &&
    say`${outdated} has changed without the watch telling of it, so what this plan rests on is out of date. Try again once the watch has recovered.`;
  const checked = assessAll().map((one) => ({ ...one, refusal: one.refusal ?? staleness }));

  const dryRuns = checker
    ? await dryRunSample(checker, graph, writesOf(accepted(checked)), viewer.identity)
    : new Map<string, DryRunResult>();
  const assessed = checked.map((one): Assessed => {
    const dryRun = dryRuns.get(one.uid);
    return dryRun
      ? { ...one, refusal: dryRun.refusal, warnings: { ...one.warnings, ...dryRun.warnings } }
      : one;
  });

  const passed = accepted(assessed);
  const writes = writesOf(passed.length > 0 ? passed : assessed);
  const { world, prediction } = await forecast(means, { rounds: [{ writes }] }, viewer);
  const saving = await planSaving(means.keepsManifests ? checker : undefined, writes, prediction, viewer);
  return { checks, action, assessed, dryRuns, writes, world, prediction, saving };
}
