import pLimit from 'p-limit';
import type { Write } from '@/lib/model/actions/edit';
import type { History } from '@/lib/graph/history';
import {
  auditedActionSchema,
  type AuditLog,
  type AuditResult,
  type Outcome,
  type PlaceInRunbook,
} from '@/lib/model/actions/audit';
import type { ManifestKeeper } from '@/lib/model/actions/manifest';
import type { OwnWrite } from '@/lib/model/history/change';
import type { Confirmation } from '@/lib/model/actions/plan';
import { messageOf } from '@/lib/model/errors/problem';
import { refOf } from '@/lib/model/objects/ref';
import { say, type Sentence } from '@/lib/model/text/sentence';
import type { Identity } from '@/lib/model/access/viewer';
import type { ApiServer } from '@/lib/kube/write/api-server';
import { assess, type Assessed } from './assess';
import { confirmationOf, strictest } from './assessment';
import { attempt } from './attempt';
import type { Inquiry } from './compose-plan';
import { CONCURRENCY } from './dry-run';
import { ownershipOf, readBack } from './read-back';
import { save } from './saving';
import { EVENT_REASONS, titleOf } from './wording';

/** What a cluster has and a dump lacks. */
export interface Live {
  api: ApiServer;
  audit: AuditLog;
  history: History;
  /** Absent if none are kept. */
  manifests?: ManifestKeeper;
}

interface Confirmed extends Live {
  inquiry: Inquiry;
  confirmation: Confirmation;
  identity: Identity | undefined;
  /** Shared by its audit entries. */
  batch: string;
  runbook?: PlaceInRunbook;
}

/** In a sentence, since it may name objects that the viewer may not see. */
export interface WriteReport {
  outcome: Outcome;
  words: Sentence;
}

export type OnResult = (planned: Assessed, report: WriteReport) => Promise<void>;

type Batch = Confirmed & { user: string; signal?: AbortSignal };

function ownWritesOf({ target: { uid }, edit }: Write, at: number): OwnWrite[] {
  if (edit.type === 'delete') return [{ uid, at }];
  const ofOwners = (edit.dropOwners ?? []).map((ownerUid) => ({ uid, at, ownerUid }));
  return edit.dropFinalizer === undefined ? ofOwners : [{ uid, at, finalizer: edit.dropFinalizer }];
}

/** Why what was confirmed no longer covers the write. */
function driftOf(planned: Assessed, current: Assessed, confirmed: Confirmation): Sentence | undefined {
  if (current.refusal) return current.refusal;
  const verdict = current.judgement?.verdict;
  if (verdict !== planned.judgement?.verdict)
    return say`The verdict on the finalizer is now ${verdict ?? ''}.`;
  const isRiskier = strictest([confirmed, confirmationOf(current)]) !== confirmed;
  return isRiskier || JSON.stringify(current.edit) !== JSON.stringify(planned.edit)
    ? say`The object has changed since the plan was confirmed.`
    : undefined;
}

async function send({ api, identity }: Batch, write: Write): Promise<AuditResult> {
  const sent = await attempt(api, write, (aimed) => api.send(aimed, identity));
  if (sent.state === 'accepted') return readBack(api, write);
  return sent.state === 'lost'
    ? readBack(api, write, sent.why)
    : { outcome: sent.state, message: sent.why.summary };
}

/** Nothing if it was cancelled first. */
async function performOne(batch: Batch, planned: Assessed): Promise<WriteReport | undefined> {
  const { api, audit, history, inquiry, confirmation, identity, user } = batch;
  const { checks, action } = inquiry;
  if (planned.target && planned.edit && !inquiry.dryRuns.has(planned.uid)) {
    const dryRun = await attempt(api, { target: planned.target, edit: planned.edit }, (aimed) =>
      api.dryRun(aimed, identity),
    );
    if (dryRun.state !== 'accepted') {
      return { outcome: dryRun.state === 'changed' ? 'changed' : 'refused', words: dryRun.why };
    }
  }

  const saved =
    planned.target && inquiry.saving.targets.has(planned.uid) && (await save(batch, planned.target));
  if (typeof saved === 'object') return { outcome: 'refused', words: saved };
  if (batch.signal?.aborted) return undefined;
  const current = assess(checks, action, planned.uid);
  const { target, edit, judgement } = current;
  const drift = driftOf(planned, current, confirmation);
  if (drift || !target || !edit)
    return { outcome: 'changed', words: say`Nothing was written. ${drift ?? ''}` };

  const write = { target, edit };
  const description = titleOf(checks, action, [target]);
  const ownWrites = ownWritesOf(write, checks.diagnosis.now());
  const intent = {
    batch: batch.batch,
    user,
    action: auditedActionSchema.parse(action),
    description,
    object: refOf(target),
    judgement,
    confirmation,
    before: ownershipOf(target),
    runbook: batch.runbook,
    hasManifest: saved === true || undefined,
  };
  let id: string;
  try {
    id = await audit.begin(intent, ownWrites);
  } catch (error) {
    return { outcome: 'refused', words: say`${messageOf(error)}` };
  }

  for (const ownWrite of ownWrites) history.noteOwnWrite(ownWrite);
  const sent = await send(batch, write);
  // The API server says yes to each of two requests that end an object at the same moment.
  const isSecond = sent.outcome === 'done' && (await audit.wasDoneByAnother(id));
  const result: AuditResult = isSecond
    ? {
        ...sent,
        outcome: 'changed',
        message: say`Somebody else made this change to ${target} at the same moment.`.summary,
      }
    : sent;
  const wasSent = result.outcome !== 'refused' && result.outcome !== 'changed';
  const isDone = result.outcome === 'done';
  const event = {
    reason: isDone ? EVENT_REASONS[action.type] : 'WriteNotConfirmed',
    type: isDone ? 'Normal' : 'Warning',
    message: `${description.summary}, by ${user} through Ownerscope: ${result.outcome}.`,
  } as const;
  const [isRecorded] = await Promise.all([
    audit.complete(id, result),
    wasSent && api.leaveEvent(target, event, identity),
  ]);
  const note = isRecorded ? '' : ' The audit log will get this outcome once its storage recovers.';
  return { outcome: result.outcome, words: say`${result.message}${note}` };
}

/** Writes a few objects at a time. After `signal` aborts, those under way are finished and no other is begun. */
export async function performAll(
  confirmed: Confirmed,
  targets: readonly Assessed[],
  tell: OnResult,
  signal: AbortSignal | undefined,
): Promise<void> {
  const user = confirmed.identity?.user ?? (await confirmed.api.whoAmI());
  const batch = { ...confirmed, user, signal };
  const saved = await pLimit(CONCURRENCY).map(confirmed.inquiry.saving.storage, (record) =>
    save(batch, record),
  );
  const failure = saved.find((result) => typeof result === 'object');
  await pLimit(CONCURRENCY).map(targets, async (planned) => {
    if (signal?.aborted) return;
    const report = failure
      ? ({ outcome: 'refused', words: failure } as const)
      : await performOne(batch, planned);
    if (report) await tell(planned, report);
  });
}
