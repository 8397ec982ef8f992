// A run drafts the runbook afresh before each step, and takes that step only as far as the review covers it.
import type { Actions, Prepared } from '@/lib/actions/actions';
import type { Assessed } from '@/lib/actions/assess';
import { strictest } from '@/lib/actions/assessment';
import { pause } from '@/lib/async/waiting';
import type { Prediction } from '@/lib/forecast/forecast';
import type { Action } from '@/lib/model/actions/action';
import { isRun, type RunOutcome, type RunProgress } from '@/lib/model/actions/runbook';
import type { Verdict } from '@/lib/model/controllers/verdict';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { listed, say, type Sentence, sentenceSchema } from '@/lib/model/text/sentence';
import type { Draft, DraftStep } from './draft';
import { isMoreAlive } from './remedies';
import { type Planning, redraft, type Review } from './review';

const POLL_MS = 250;
/** It rests this many times as long as a draft took. */
const REST_FACTOR = 3;
/** With nothing moving for this long, Kubernetes is in a back-off, and a step that is due need not wait for it. */
const QUIET_MS = 3_000;
/** Watches share no order, so a surprise must last this long. Nothing is written meanwhile. */
const SURPRISE_MS = 3_000;
/** For a write to show in the graph. */
const ECHO_MS = 15_000;
/** The namespace controller pauses for up to a minute, and the Pod collector takes as long again. */
const KUBERNETES_MS = 300_000;
const CONTROLLER_MS = 60_000;
/** A proxy closes a connection that has been silent for a minute. */
const REPEAT_MS = 15_000;

type Move =
  | { type: 'write'; action: Action; step: number }
  /** If nothing moves for `limit`, the run stops and says `why`. */
  | { type: 'wait'; step?: number; words: Sentence; limit: number; why: Sentence }
  | { type: 'end'; reached: boolean };

function nameOf({ uid, edit }: Assessed): string {
  return `${uid} ${JSON.stringify(edit)}`;
}

/** All that it deletes, or begins to. */
function deletedBy({ lists, going }: Prediction): ObjectRecord[] {
  return [
    ...going.now,
    ...going.afterwards,
    ...[...lists.stuck, ...lists.uncertain].filter((one) => !isTerminating(one)),
  ];
}

function surprise(what: Sentence): Move {
  const why = say`${what} That was not in the review, so plan again.`;
  return { type: 'wait', words: say`Checking the cluster again.`, limit: SURPRISE_MS, why };
}

export class Run {
  /** By `nameOf`: the step that each write is in, and the verdict that it was reviewed with. */
  private readonly reviewed = new Map<string, { step: number; verdict?: Verdict }>();
  private readonly mayGo: ReadonlySet<string>;
  private readonly tried = new Set<string>();
  private readonly planning: Planning;

  constructor(
    private readonly actions: Actions,
    planning: Planning,
    private readonly review: Review,
    private readonly batch: string,
    private readonly tell: (progress: RunProgress) => void,
  ) {
    for (const [step, one] of review.steps.entries())
      for (const assessed of isRun(one) ? one.assessed : [])
        this.reviewed.set(nameOf(assessed), { step, verdict: assessed.judgement?.verdict });
    this.mayGo = new Set(deletedBy(review.prediction).map(({ uid }) => uid));
    // Not by the step's id, which has the verdict in it: a controller that is yet to go passes through several.
    const skipped = review.steps.flatMap(({ option, action }) =>
      option && action?.type === 'remove-finalizer'
        ? action.uids.map((uid) => `${uid} ${action.finalizer}`)
        : [],
    );
    this.planning = { ...planning, skipped: new Set(skipped) };
  }

  async finish(signal: AbortSignal): Promise<RunOutcome> {
    let [state, movedAt, told, toldAt] = ['', 0, '', 0];
    while (!signal.aborted) {
      const began = performance.now();
      const draft = await redraft(this.planning);
      const now = performance.now();
      const current = [
        draft.pending.length,
        ...draft.steps.map(({ id, objects, early }) => [id, objects.length, early.length]),
      ].join();
      if (current !== state) [state, movedAt] = [current, now];

      const move = this.moveFor(draft, now - movedAt >= QUIET_MS);
      if (move.type === 'end') return { reached: move.reached };
      if (move.type === 'write') {
        const objection = await this.write(move, signal);
        if (objection) return this.stop(objection);
        [state, told] = ['', ''];
        continue;
      }
      if (now - movedAt >= move.limit) return this.stop(move.why);
      const { summary: waiting } = await this.planning.viewer.redact(sentenceSchema, move.words);
      if (waiting !== told || now - toldAt >= REPEAT_MS) {
        [told, toldAt] = [waiting, now];
        this.tell({ step: move.step, waiting });
      }
      await pause(
        Math.max(POLL_MS, (now - began) * REST_FACTOR, Math.min(now - movedAt, QUIET_MS) / 2),
        signal,
      );
    }
    return this.stop(say`Cancelled.`);
  }

  private async stop(why: Sentence): Promise<RunOutcome> {
    return { reached: false, stopped: (await this.planning.viewer.redact(sentenceSchema, why)).summary };
  }

  private moveFor(draft: Draft, isQuiet: boolean): Move {
    const { planner, means } = this.planning;
    const { graph } = means.diagnosis;
    const next = draft.steps.find(({ state }) => state !== 'left-out');
    const isReached = planner.targets.every(({ uid }) => !graph.object(uid));
    if (next && (next.action ?? !isReached))
      return next.action ? this.writeOrWait(draft, next, next.action, isQuiet) : this.waitOrEnd(next);
    const lost = planner.targets.find(
      ({ uid, groupKind, namespace }) =>
        !graph.object(uid) &&
        !graph.deleted(uid) &&
        graph.kind(groupKind) &&
        !graph.isLive(groupKind, namespace),
    );
    if (lost) return surprise(say`${lost} is no longer in sight.`);
    if (isReached) return { type: 'end', reached: true };
    const mayFinish =
      draft.left(planner.targets).length === 0 && this.review.steps.every(({ state }) => state !== 'manual');
    return this.review.runbook.complete || mayFinish
      ? this.forKubernetes(draft)
      : { type: 'end', reached: false };
  }

  private waitOrEnd({ id, title }: DraftStep): Move {
    const step = this.review.steps.findIndex((other) => other.id === id);
    const state = this.review.steps[step]?.state;
    if (state === 'manual') return { type: 'end', reached: false };
    if (state !== 'wait') return surprise(say`The next step is now: ${title}`);
    const limit = Math.max(CONTROLLER_MS, this.planning.means.diagnosis.context.stuckAfter);
    return {
      type: 'wait',
      step,
      words: say`${title}.`,
      limit,
      why: say`The controller has not finished. ${title}, and plan again.`,
    };
  }

  private writeOrWait(draft: Draft, next: DraftStep, action: Action, isQuiet: boolean): Move {
    const isCovered = (one: Assessed): boolean => this.reviewed.has(nameOf(one));
    const strangers = next.assessed.flatMap((one) => (isCovered(one) ? [] : (one.target ?? [])));
    if (strangers.length > 0) return surprise(say`It would take a write to ${listed(strangers)}.`);
    const untried = next.assessed.filter((one) => !this.tried.has(nameOf(one)));
    const stepOf = (one: Assessed | undefined): number | undefined =>
      one && this.reviewed.get(nameOf(one))?.step;
    const step = stepOf(untried[0]);
    if (step === undefined) {
      const why = say`“${next.title}” is still needed after it was done. Something may be undoing it.`;
      return {
        type: 'wait',
        step: stepOf(next.assessed[0]),
        words: say`Waiting for the writes to show.`,
        limit: ECHO_MS,
        why,
      };
    }
    const early = new Set(next.early);
    const uids = untried.flatMap((one) => (stepOf(one) === step && !early.has(one.uid) ? one.uid : []));
    // What was forecast is each step after Kubernetes has settled.
    const isReady = uids.length > 0 && (draft.pending.length === 0 || isQuiet);
    return isReady
      ? { type: 'write', action: { ...action, uids }, step }
      : { ...this.forKubernetes(draft), step };
  }

  private forKubernetes({ pending }: Draft): Move & { type: 'wait' } {
    const { viewer, planner } = this.planning;
    const seen = pending.filter(viewer.sees);
    // The objects that are terminating hold up those that are not yet, and the goal goes last.
    const inner = seen.filter(({ uid }) => planner.targets.every((target) => target.uid !== uid));
    const first = (
      inner.some(isTerminating) ? inner.filter(isTerminating) : inner.length > 0 ? inner : seen
    ).sort(compareRefs);
    const what = first.length > 0 ? say`finish with ${listed(first, 2)}` : say`go on`;
    return {
      type: 'wait',
      words: say`Waiting for Kubernetes to ${what}.`,
      limit: KUBERNETES_MS,
      why: say`Kubernetes has yet to ${what}. Its controllers retry with pauses of up to 17 minutes, so plan again later.`,
    };
  }

  /** Why a step's own plan is no longer what was reviewed. */
  private objectionTo({ plan, inquiry }: Prepared): Sentence | undefined {
    const { assessed, prediction } = inquiry;
    // One without an edit has gone, or been fixed, by itself.
    const writes = assessed.filter(({ edit }) => edit);
    const refusal = writes.find((one) => one.refusal)?.refusal;
    if (refusal || writes.length === 0) return refusal;
    const revived = writes.find((one) =>
      isMoreAlive(one.judgement?.verdict, this.reviewed.get(nameOf(one))?.verdict),
    );
    if (revived) return say`The verdict on the finalizer is now ${revived.judgement?.verdict ?? ''}.`;
    const unlisted = deletedBy(prediction).filter(
      ({ uid }) => !this.mayGo.has(uid) && !prediction.remade.has(uid),
    );
    if (unlisted.length > 0)
      return say`It would also delete ${listed(unlisted)}, which the review did not list.`;
    const { confirmation } = this.review.runbook;
    return strictest([confirmation, plan.confirmation]) === confirmation
      ? undefined
      : say`It has become riskier than what was confirmed. ${plan.warnings[0] ?? ''}`;
  }

  /** Resolves to why the run must stop, if it must. */
  private async write(
    { action, step }: Move & { type: 'write' },
    signal: AbortSignal,
  ): Promise<Sentence | undefined> {
    const { actions, review } = this;
    const { viewer, planner } = this.planning;
    const stepTitle = review.steps[step]?.title ?? planner.title;
    const prepared = await actions.prepare(action, viewer);
    const objection = this.objectionTo(prepared);
    if (objection) return say`“${stepTitle}” was not done. ${objection}`;

    for (const assessed of prepared.inquiry.assessed) this.tried.add(nameOf(assessed));
    const place = { title: planner.title, step: step + 1, stepCount: review.steps.length, stepTitle };
    const failed = new AbortController();
    let failure: string | undefined;
    await actions.runOf(
      prepared,
      viewer,
      this.batch,
      place,
    )(
      (result) => {
        this.tell({ step, ...result });
        // The next draft tells whether an object that has changed still needs its write.
        if (result.outcome === 'done' || result.outcome === 'changed') return;
        failure ??= result.message;
        failed.abort();
      },
      AbortSignal.any([signal, failed.signal]),
    );
    return failure === undefined ? undefined : say`“${stepTitle}” failed. ${failure}`;
  }
}
