import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { Overlay } from '@/lib/graph/overlay';
import type { GraphStore } from '@/lib/graph/store';
import type { KubeClient } from '@/lib/kube/connect/client';
import type { Action } from '@/lib/model/actions/action';
import type { AuditLog, Outcome, PlaceInRunbook } from '@/lib/model/actions/audit';
import type { ManifestKeeper } from '@/lib/model/actions/manifest';
import type { ActionRequest, Plan, Result } from '@/lib/model/actions/plan';
import { Problem } from '@/lib/model/errors/problem';
import { refOf } from '@/lib/model/objects/ref';
import { say, type Sentence, sentenceSchema } from '@/lib/model/text/sentence';
import type { Viewer } from '@/lib/model/access/viewer';
import { ApiServer } from '@/lib/kube/write/api-server';
import type { Assessed } from './assess';
import type { CheckContext } from './assessment';
import { composePlan, type Inquiry, READ_ONLY, type Setting } from './compose-plan';
import { inquire, type Means } from './inquire';
import { type Live, performAll, type WriteReport, type OnResult } from './perform';
import { Rehearsal } from './rehearsal';
import { resultLines, type Run } from './result-lines';

/** Past this, a plan says what it could not see rather than wait for it. */
const SETTLE_MS = 5_000;
export const REHEARSED: WriteReport = {
  outcome: 'done',
  words: say`Rehearsed on the dump. No cluster was changed.`,
};

interface ActionsOptions {
  engine: { store: GraphStore; rehearsed: Overlay; diagnosis: Diagnosis; settled(): Promise<void> };
  /** Absent for a dump, on which actions are only rehearsed. Without `audit`, nothing is written. */
  live?: { client: KubeClient; audit?: AuditLog; manifests?: ManifestKeeper };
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

/** Throws unless the request confirms this very plan or runbook. */
export function holdTo(
  plan: Pick<Plan, 'digest' | 'refusal' | 'phrase'>,
  { digest, phrase }: Omit<ActionRequest, 'action'>,
  isForbidden: boolean,
): void {
  if (digest !== plan.digest) {
    throw new Problem(
      409,
      `The plan has changed, so nothing was written. ${plan.refusal ?? 'Review the new one.'}`,
    );
  }
  if (plan.refusal !== undefined) throw new Problem(isForbidden ? 403 : 422, plan.refusal);
  if (plan.phrase !== undefined && phrase !== plan.phrase) {
    throw new Problem(422, `This action needs the phrase "${plan.phrase}" to confirm it.`);
  }
}

export interface Prepared {
  plan: Plan;
  inquiry: Inquiry;
}

/** Plans and performs the actions on one cluster. Nothing is kept between a plan and its action but the digest. */
export class Actions {
  readonly rehearsal: Rehearsal;
  readonly setting: Setting;
  private readonly api?: ApiServer;
  private readonly live?: Live;

  constructor(private readonly options: ActionsOptions) {
    const { engine, live, readOnly, context } = options;
    this.setting = { readOnly: readOnly || (live !== undefined && !live.audit), rehearsal: !live, context };
    this.rehearsal = new Rehearsal(engine.rehearsed);
    this.api = live && new ApiServer(live.client, engine.diagnosis.graph);
    this.live = this.api &&
      live?.audit && { ...live, audit: live.audit, api: this.api, history: engine.store.history };
  }

  async plan(action: Action, viewer: Viewer, signal?: AbortSignal): Promise<Plan> {
    return (await this.prepare(action, viewer, signal)).plan;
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
    return this.api?.whoAmI();
  }

  rehearsed(): Sentence[] {
    return [...this.rehearsal.steps];
  }

  resetRehearsal(): void {
    this.rehearsal.reset();
  }

  meansFor(viewer: Viewer, signal?: AbortSignal): Means {
    const { engine, readOnly } = this.options;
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
      isCurrent: ({ groupKind, namespace }) => !this.api || diagnosis.graph.isLive(groupKind, namespace),
    };
    const settled = (): Promise<void> =>
      Promise.race([engine.settled(), sleep(SETTLE_MS, undefined, { ref: false })]);
    return {
      diagnosis,
      checks,
      settled,
      api: this.api,
      readOnly,
      keepsManifests: Boolean(this.live?.manifests),
      signal,
    };
  }

  async prepare(action: Action, viewer: Viewer, signal?: AbortSignal): Promise<Prepared> {
    const inquiry = await inquire(this.meansFor(viewer, signal), action, viewer);
    return { inquiry, plan: await composePlan(inquiry, this.setting, viewer) };
  }

  /** Plans again, and holds the request to that plan. */
  private async confirm(request: ActionRequest, viewer: Viewer, batch: string): Promise<Run> {
    if (this.setting.readOnly) throw new Problem(403, READ_ONLY.summary);
    const prepared = await this.prepare(request.action, viewer);
    holdTo(
      prepared.plan,
      request,
      prepared.inquiry.dryRuns.values().some(({ forbidden }) => forbidden),
    );
    return this.runOf(prepared, viewer, batch);
  }

  /** For a plan that has been confirmed, by itself or as a step of a runbook. */
  runOf({ plan, inquiry }: Prepared, viewer: Viewer, batch: string, runbook?: PlaceInRunbook): Run {
    return async (onResult, signal) => {
      const tell: OnResult = async (planned, { outcome, words }) => {
        const { uid, target } = planned;
        if (this.live) this.options.onOutcome?.(inquiry.action.type, outcome);
        const { summary: message } = await viewer.redact(sentenceSchema, words);
        const undo = outcome === 'done' ? undoOf(inquiry.action, planned) : undefined;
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
          { ...this.live, inquiry, confirmation, identity: viewer.identity, batch, runbook },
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
