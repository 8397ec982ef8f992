import { randomUUID } from 'node:crypto';
import { type Actions, holdTo, REHEARSED } from '@/lib/actions/actions';
import { READ_ONLY } from '@/lib/actions/compose-plan';
import { resultLines } from '@/lib/actions/result-lines';
import type { Viewer } from '@/lib/model/access/viewer';
import {
  type Goal,
  isRun,
  type Runbook,
  type RunLine,
  type RunOutcome,
  type RunProgress,
  type RunReport,
  type RunRequest,
} from '@/lib/model/actions/runbook';
import { Problem } from '@/lib/model/errors/problem';
import { refOf } from '@/lib/model/objects/ref';
import { type Planning, type Review, review } from './review';
import { Run } from './run';
import { uninstall } from './uninstall';
import { unstick } from './unstick';

interface Confirmed {
  stepCount: number;
  batch?: string;
  run: (tell: (progress: RunProgress) => void, signal: AbortSignal) => Promise<RunOutcome>;
}

/** Plans and runs the runbooks of one cluster. Nothing is kept between a review and its run but the digest. */
export class Runbooks {
  constructor(private readonly actions: Actions) {}

  async plan(goal: Goal, viewer: Viewer, signal?: AbortSignal): Promise<Runbook> {
    return (await review(await this.planningFor(goal, viewer, signal))).runbook;
  }

  /** Rejects with a `Problem` if nothing may be written. After `signal` aborts, no other write is begun. */
  async run(
    request: RunRequest,
    viewer: Viewer,
    signal: AbortSignal,
    onProgress?: (progress: RunProgress) => void,
  ): Promise<RunReport> {
    const { stepCount, batch, run } = await this.confirm(request, viewer);
    const steps: RunReport['steps'] = Array.from({ length: stepCount }, () => ({ results: [] }));
    const outcome = await run((progress) => {
      onProgress?.(progress);
      if ('waiting' in progress) return;
      const { step, ...result } = progress;
      steps[step]?.results.push(result);
    }, signal);
    return { ...outcome, batch, steps };
  }

  /** As `run`, with a line for each result and each wait, and the outcome last. */
  async stream(request: RunRequest, viewer: Viewer, closed: AbortSignal): Promise<Response> {
    const { batch, run } = await this.confirm(request, viewer);
    return resultLines<RunLine>(
      async (tell, signal = closed) => tell({ ...(await run(tell, signal)), batch }),
      closed,
      batch,
    );
  }

  private async planningFor(goal: Goal, viewer: Viewer, signal?: AbortSignal): Promise<Planning> {
    const { setting } = this.actions;
    const means = this.actions.meansFor(viewer, signal);
    const { context } = means.diagnosis;
    const subject = means.checks.find(goal.uid);
    if (!subject) throw new Problem(404, 'No object has this UID. It may have been deleted.');
    const asking = { sees: viewer.sees, kubeContext: setting.context };
    // Making it once shows which Pods must be read.
    if (goal.type === 'uninstall')
      context.memos.get(uninstall, goal.uid, () => void uninstall(context, subject, asking));
    await means.settled();
    const planner = goal.type === 'unstick' ? unstick(context, subject) : uninstall(context, subject, asking);
    return { planner, goal, means, setting, viewer };
  }

  private async confirm(request: RunRequest, viewer: Viewer): Promise<Confirmed> {
    const { actions } = this;
    if (actions.setting.readOnly) throw new Problem(403, READ_ONLY.summary);
    const planning = await this.planningFor(request.goal, viewer);
    const reviewed = await review(planning);
    holdTo(reviewed.runbook, request, reviewed.isForbidden);
    const stepCount = reviewed.steps.length;
    if (actions.setting.rehearsal)
      return { stepCount, run: (tell) => Promise.resolve(this.rehearse(reviewed, tell)) };
    const batch = randomUUID();
    return {
      stepCount,
      batch,
      run: (tell, signal) => new Run(actions, planning, reviewed, batch, tell).finish(signal),
    };
  }

  private rehearse({ runbook, steps, world }: Review, tell: (progress: RunProgress) => void): RunOutcome {
    this.actions.rehearsal.play(world, runbook.explanation.title);
    for (const [step, one] of steps.entries())
      for (const object of isRun(one) ? one.objects : [])
        tell({
          step,
          uid: object.uid,
          object: refOf(object),
          outcome: REHEARSED.outcome,
          message: REHEARSED.words.summary,
        });
    return { reached: runbook.complete };
  }
}
