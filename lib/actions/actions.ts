import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { Overlay } from '@/lib/graph/overlay';
import type { GraphStore } from '@/lib/graph/store';
import type { KubeClient } from '@/lib/kube/connect/client';
import type { Action } from '@/lib/model/actions/action';
import type { AuditLog, Outcome } from '@/lib/model/actions/audit';
import type { ActionRequest, Plan, Result } from '@/lib/model/actions/plan';
import { Problem } from '@/lib/model/errors/problem';
import { refOf } from '@/lib/model/objects/ref';
import { say, type Sentence, sentenceSchema } from '@/lib/model/text/sentence';
import type { Viewer } from '@/lib/model/access/viewer';
import { ApiServer } from '@/lib/kube/write/api-server';
import type { Assessed } from './assess';
import type { CheckContext } from './assessment';
import { composePlan, type Inquiry, READ_ONLY } from './compose-plan';
import { inquire } from './inquire';
import { type Live, performAll, type WriteReport, type OnResult } from './perform';
import { Rehearsal } from './rehearsal';
import { resultLines, type Run } from './result-lines';

/** Past this, a plan says what it could not see rather than wait for it. */
const SETTLE_MS = 5_000;
const REHEARSED: WriteReport = {
  outcome: 'done',
  words: say`Rehearsed on the dump. No cluster was changed.`,
};

interface ActionsOptions {
  engine: { store: GraphStore; rehearsed: Overlay; diagnosis: Diagnosis; settled(): Promise<void> };
  /** Absent for a dump, on which actions are only rehearsed. */
  live?: { client: KubeClient; audit: AuditLog };
  readOnly: boolean;
  /** The kubeconfig context for the kubectl lines to name. */
  context?: string;
  onOutcome?: (type: Action['type'], outcome: Outcome) => void;
}

/** Only an adoption that replaced nothing: an invalid reference is not worth putting back. */
function undoOf(action: Action, { uid, edit }: Assessed): Action | undefined {
  const isPlain = action.type === 'adopt' && edit?.type === 'update' && edit.dropOwners?.length === 0;
  return isPlain ? { type: 'release', uids: [uid], ownerUid: action.ownerUid } : undefined;
}

/** Throws unless the request confirms this very plan. */
function holdTo(plan: Plan, { dryRuns }: Inquiry, { digest, phrase }: ActionRequest): void {
  if (digest !== plan.digest) {
    throw new Problem(
      409,
      `The plan has changed, so nothing was written. ${plan.refusal ?? 'Review the new one.'}`,
    );
  }
  if (plan.refusal !== undefined) {
    const isForbidden = [...dryRuns.values()].some(({ forbidden }) => forbidden);
    throw new Problem(isForbidden ? 403 : 422, plan.refusal);
  }
  if (plan.phrase !== undefined && phrase !== plan.phrase) {
    throw new Problem(422, `This action needs the phrase "${plan.phrase}" to confirm it.`);
  }
}

/** Plans and performs the actions on one cluster. Nothing is kept between a plan and its action but the digest. */
export class Actions {
  private readonly rehearsal: Rehearsal;
  private readonly live?: Live;

  constructor(private readonly options: ActionsOptions) {
    const { engine, live } = options;
    this.rehearsal = new Rehearsal(engine.rehearsed);
    this.live = live && {
      api: new ApiServer(live.client, engine.diagnosis.graph),
      audit: live.audit,
      history: engine.store.history,
    };
  }

  async plan(action: Action, viewer: Viewer): Promise<Plan> {
    return (await this.prepare(action, viewer)).plan;
  }

  /** One result for each object, in the order asked. Rejects with a `Problem` if nothing may be written. */
  async perform(request: ActionRequest, viewer: Viewer): Promise<Result[]> {
    const results = new Map<string, Result>();
    const run = await this.confirm(request, viewer, randomUUID());
    await run((result) => results.set(result.uid, result));
    return [...new Set(request.action.uids)].flatMap((uid) => results.get(uid) ?? []);
  }

  /** As `perform`, with each result sent as soon as it is known. */
  async stream(request: ActionRequest, viewer: Viewer, closed: AbortSignal): Promise<Response> {
    const batch = randomUUID();
    return resultLines(await this.confirm(request, viewer, batch), closed, this.live && batch);
  }

  /** Whom the audit log names for a write without sign-in. A dump has nobody. */
  async ownUser(): Promise<string | undefined> {
    return this.live?.api.whoAmI();
  }

  rehearsed(): Sentence[] {
    return [...this.rehearsal.steps];
  }

  resetRehearsal(): void {
    this.rehearsal.reset();
  }

  private async prepare(action: Action, viewer: Viewer): Promise<{ plan: Plan; inquiry: Inquiry }> {
    const { engine, readOnly, context } = this.options;
    const { diagnosis } = engine;
    const checks: CheckContext = {
      diagnosis,
      find(uid) {
        const record = diagnosis.graph.object(uid);
        return record && viewer.sees(record) ? record : undefined;
      },
      findDeleted(uid) {
        const object = diagnosis.graph.deleted(uid);
        return object && viewer.sees(object) ? object : undefined;
      },
      isCurrent: ({ groupKind, namespace }) => !this.live || diagnosis.graph.isLive(groupKind, namespace),
    };
    const settled = (): Promise<void> =>
      Promise.race([engine.settled(), sleep(SETTLE_MS, undefined, { ref: false })]);
    const means = { checks, settled, api: this.live?.api, readOnly };
    const inquiry = await inquire(means, action, viewer);
    return {
      inquiry,
      plan: await composePlan(inquiry, { readOnly, rehearsal: !this.live, context }, viewer),
    };
  }

  /** Plans again, and holds the request to that plan. */
  private async confirm(request: ActionRequest, viewer: Viewer, batch: string): Promise<Run> {
    if (this.options.readOnly) throw new Problem(403, READ_ONLY.summary);
    const { plan, inquiry } = await this.prepare(request.action, viewer);
    holdTo(plan, inquiry, request);
    return async (onResult, signal) => {
      const tell: OnResult = async (planned, { outcome, words }) => {
        const { uid, target } = planned;
        if (this.live) this.options.onOutcome?.(request.action.type, outcome);
        const { summary: message } = await viewer.redact(sentenceSchema, words);
        const undo = outcome === 'done' ? undoOf(request.action, planned) : undefined;
        onResult({ uid, outcome, message, object: target && refOf(target), undo });
      };
      for (const planned of inquiry.assessed) {
        const { edit, refusal } = planned;
        if (refusal) await tell(planned, { outcome: edit ? 'refused' : 'changed', words: refusal });
      }
      const accepted = inquiry.assessed.filter(({ refusal }) => !refusal);
      if (this.live) {
        const { confirmation } = plan;
        await performAll(
          { ...this.live, inquiry, confirmation, identity: viewer.identity, batch },
          accepted,
          tell,
          signal,
        );
      } else {
        this.rehearsal.play(inquiry.world, plan.explanation.title);
        for (const planned of accepted) await tell(planned, REHEARSED);
      }
    };
  }
}
