import { confirmationOf, gather, strictest } from '@/lib/actions/assessment';
import { digestOver, READ_ONLY, type Setting } from '@/lib/actions/compose-plan';
import { dryRunSample, sampleOf } from '@/lib/actions/dry-run';
import { hazardsOf } from '@/lib/actions/hazards';
import { forecast, type Means, playInformed, writesOf } from '@/lib/actions/inquire';
import { planSaving } from '@/lib/actions/saving';
import type { Prediction } from '@/lib/forecast/forecast';
import { settle } from '@/lib/forecast/settle';
import type { World } from '@/lib/forecast/world';
import type { Viewer } from '@/lib/model/access/viewer';
import { verbOf } from '@/lib/model/actions/edit';
import {
  type Goal,
  isRun,
  type Runbook,
  runbookSchema,
  type Step,
  stepSchema,
} from '@/lib/model/actions/runbook';
import { refOf } from '@/lib/model/objects/ref';
import { say, type Sentence, sentenceOf } from '@/lib/model/text/sentence';
import { Draft, type Drafting, type DraftStep } from './draft';
import { outlookOf, riskWords } from './outlook';
import type { Planner } from './planner';
import { scriptOf } from './script';

const LISTED = 100;
/** Of each step, the right to write is asked for in this many kinds and namespaces. */
const SCOPES_ASKED = 5;

export interface Planning {
  planner: Planner;
  goal: Goal;
  means: Means;
  setting: Setting;
  viewer: Viewer;
  skipped?: Drafting['skipped'];
}

/** A runbook with all that a run holds itself to. */
export interface Review {
  runbook: Runbook;
  steps: DraftStep[];
  world: World;
  prediction: Prediction;
  isForbidden: boolean;
}

/** The steps from where the cluster stands now. */
export function redraft({ planner, goal, means, setting, viewer, skipped }: Planning): Promise<Draft> {
  const drafting = { goal, checks: means.checks, sees: viewer.sees, kubeContext: setting.context, skipped };
  return playInformed(means, { underWay: planner.underWay(), rounds: [] }, function* (world) {
    const draft = new Draft(yield* settle(world, 0), drafting);
    yield* planner.plot(draft);
    return draft;
  });
}

/** Only the first step can have a dry run, since what it clears may refuse the others. Those have their permission checked. */
async function objectionTo(
  steps: DraftStep[],
  { means: { api, readOnly, diagnosis }, viewer: { identity } }: Planning,
): Promise<{ why: Sentence; isForbidden: boolean } | undefined> {
  if (!api || readOnly) return undefined;
  for (const [index, step] of steps.filter(isRun).entries()) {
    const writes = writesOf(step.assessed).filter(({ target }) => diagnosis.graph.object(target.uid));
    const refused = (why: Sentence, isForbidden = false): { why: Sentence; isForbidden: boolean } => ({
      why: say`“${step.title}” would be refused. ${why} Leave that step out to run the others.`,
      isForbidden,
    });
    if (index === 0) {
      const due = writes.filter(({ target }) => target === diagnosis.graph.object(target.uid));
      const results = await dryRunSample(api, diagnosis.graph, sampleOf(due, SCOPES_ASKED), identity);
      const { refusal, forbidden } = results.values().find((result) => result.refusal) ?? {};
      if (refusal) return refused(refusal, forbidden);
    }
    for (const { target, edit } of sampleOf(writes, SCOPES_ASKED))
      if (await api.isForbidden(verbOf(edit), target, identity))
        return refused(say`You may not ${verbOf(edit)} ${target}.`, true);
  }
  return undefined;
}

/** As the viewer may see it. A hidden cause loses all its words. */
async function present(step: DraftStep, isManual: boolean, viewer: Viewer): Promise<Step> {
  const {
    id,
    state,
    title,
    note,
    command,
    option,
    deferred,
    checkFirst,
    mayLeaveOut,
    verdict,
    cause,
    action,
  } = step;
  const objects = step.objects.filter(viewer.sees);
  const told = await viewer.redact(stepSchema, {
    ...{
      ...title,
      id,
      state,
      action,
      note,
      command,
      option,
      deferred,
      checkFirst,
      mayLeaveOut,
      verdict,
      cause,
    },
    objects: objects.slice(0, LISTED).map(refOf),
    objectCount: objects.length,
  });
  const shown = told.cause?.object.hidden
    ? { ...told, ...sentenceOf(told.cause.parts), note: told.cause.advice, command: undefined }
    : told;
  return {
    ...shown,
    manual: isManual ? [shown.note.summary, shown.command ?? []].flat().join('\n') : undefined,
  };
}

export async function review(planning: Planning): Promise<Review> {
  const { planner, goal, means, setting, viewer } = planning;
  const draft = await redraft(planning);
  const steps = [...draft.steps, ...planner.loose(draft)];
  const course = { underWay: draft.simulation.world.course.underWay, rounds: planner.foreseen(steps) };
  const { world, prediction } = await forecast(means, course, viewer);
  const run = steps.filter(isRun);
  const assessed = run.flatMap((step) => step.assessed);
  const saver = means.keepsManifests && !means.readOnly && run.length > 0 ? means.api : undefined;
  const [objection, saving] = await Promise.all([
    objectionTo(steps, planning),
    planSaving(saver, writesOf(assessed), prediction, viewer),
  ]);

  // In an uninstall, to wait for the controller is the whole point. Anywhere else it may wait for good.
  const isManual = ({ state }: Pick<DraftStep, 'state'>): boolean =>
    state === 'manual' || (state === 'wait' && goal.type === 'unstick');
  const gone = new Set(prediction.lists.gone.map(({ uid }) => uid));
  const complete =
    !steps.some(isManual) &&
    world.unlistedNodes.size === 0 &&
    planner.targets.every(({ uid }) => gone.has(uid));
  const overall = hazardsOf(world, prediction, viewer.sees);
  const confirmation = strictest([
    assessed.length === 1 ? 'none' : 'click',
    ...[overall, ...assessed].map(confirmationOf),
  ]);
  const hasNothing = run.length === 0 && !complete;
  const refusal = setting.readOnly
    ? READ_ONLY
    : (objection?.why ?? (hasNothing ? say`There is no step that Ownerscope can take now.` : undefined));

  const risks = riskWords(run, prediction, overall, viewer.sees);
  // Now, since some fields repeat these words as plain text.
  const explanation = await viewer.redact(runbookSchema.shape.explanation, {
    title: planner.title,
    refusal,
    warnings: [...gather([overall.warnings]), ...planner.warnings, ...risks.warnings, ...saving.warnings],
    consequences: [...risks.consequences, ...saving.consequences],
  });
  const shown = await Promise.all(steps.map((step) => present(step, isManual(step), viewer)));
  const covered = steps.map(({ id, state, deferred, assessed: ofStep }) => [
    [id, state, deferred],
    ofStep.map(({ uid, edit, judgement }) => [uid, edit, judgement?.verdict]),
  ]);
  const runbook: Runbook = {
    steps: shown,
    complete,
    outlook: outlookOf(goal, steps, complete, prediction),
    allowed: refusal === undefined,
    refusal: explanation.refusal?.summary,
    warnings: explanation.warnings.map(({ summary }) => summary),
    confirmation,
    phrase: confirmation === 'typed' ? planner.phrase : undefined,
    digest: digestOver([goal.type, goal.uid, covered, confirmation], prediction),
    kubectl: scriptOf(
      means.diagnosis.graph,
      steps.flatMap(({ rounds, objects }, index) =>
        shown[index] ? { ...shown[index], rounds, awaited: objects.filter(viewer.sees) } : [],
      ),
      setting.context,
    ),
    forecast: prediction.forecast,
    rehearsal: setting.rehearsal,
    explanation,
    inventory: planner.inventory.map(({ title, objects }) => {
      const seen = objects.filter(viewer.sees);
      return { title, objects: seen.slice(0, LISTED).map(refOf), objectCount: seen.length };
    }),
  };
  return { runbook, steps, world, prediction, isForbidden: objection?.isForbidden ?? false };
}
