import { createHash } from 'node:crypto';
import type { Write } from '@/lib/model/actions/edit';
import type { Prediction } from '@/lib/forecast/forecast';
import type { World } from '@/lib/forecast/world';
import type { Action } from '@/lib/model/actions/action';
import { type Confirmation, type Plan, planSchema } from '@/lib/model/actions/plan';
import { refOf } from '@/lib/model/objects/ref';
import { counted, formatCount, say, type Sentence } from '@/lib/model/text/sentence';
import { prefixAdvice } from '@/lib/model/access/issuer-prefix';
import type { Viewer } from '@/lib/model/access/viewer';
import type { Assessed } from './assess';
import { confirmationOf, type CheckContext, gather, strictest } from './assessment';
import { livingAmong } from './check-finalizer';
import { harmsOf, hazardsOf } from './hazards';
import { kubectlFor } from './kubectl';
import type { DryRunResult } from './dry-run';
import type { Saving } from './saving';
import { phraseFor, titleOf } from './wording';

const LISTED_TARGETS = 100;
export const READ_ONLY = say`This server is read-only. Start it without --read-only to allow writes.`;

/** All that was found out about an action. */
export interface Inquiry {
  checks: CheckContext;
  action: Action;
  /** One for each UID, with what its dry run added. */
  assessed: Assessed[];
  dryRuns: ReadonlyMap<string, DryRunResult>;
  /** Those that were accepted or, if none was, those that were refused. */
  writes: Write[];
  world: World;
  prediction: Prediction;
  saving: Saving;
}

export interface Setting {
  readOnly: boolean;
  rehearsal: boolean;
  /** For the kubectl lines. */
  context?: string;
}

/** `covered` must hold no resource version or age, which change while the operator reads. */
export function digestOver(covered: unknown, { lists, going, remade }: Prediction): string {
  const fates = [lists.gone, lists.stuck, lists.uncertain, going.afterwards].map((records) =>
    records.map(({ uid }) => uid).filter((uid) => !remade.has(uid)),
  );
  return createHash('sha256')
    .update(JSON.stringify([covered, fates]))
    .digest('hex');
}

function digestOf({ action, assessed, writes, prediction }: Inquiry, confirmation: Confirmation): string {
  const covered = [
    Object.entries({ ...action, uids: undefined }).sort(),
    assessed.map(({ uid, judgement }) => [uid, judgement?.verdict]).sort(),
    writes.map(({ target, edit }) => JSON.stringify([target.uid, edit])).sort(),
    confirmation,
  ];
  return digestOver(covered, prediction);
}

function refusalOf(
  { assessed, dryRuns }: Inquiry,
  { readOnly }: Setting,
): Pick<Plan, 'refusedBy'> & { why?: Sentence } {
  const rejected = assessed.filter(({ uid }) => dryRuns.get(uid)?.refusal);
  const isHopeless = rejected.length > 0 && assessed.every(({ refusal }) => refusal);
  const why = isHopeless
    ? rejected[0]?.refusal
    : assessed.every(({ refusal }) => refusal)
      ? assessed[0]?.refusal
      : undefined;
  if (why)
    return { refusedBy: isHopeless ? 'dry-run' : 'check', why: readOnly ? say`${why} ${READ_ONLY}` : why };
  return readOnly ? { refusedBy: 'read-only', why: READ_ONLY } : {};
}

function withPrefixAdvice(why: Sentence, { dryRuns }: Inquiry, { missingPrefix }: Viewer): Sentence {
  const isForbidden = dryRuns.values().some(({ forbidden }) => forbidden);
  return isForbidden && missingPrefix ? say`${why} ${prefixAdvice(missingPrefix)}` : why;
}

export async function composePlan(inquiry: Inquiry, setting: Setting, viewer: Viewer): Promise<Plan> {
  const { checks, action, assessed, dryRuns, writes, world, prediction, saving } = inquiry;
  const { graph } = checks.diagnosis;
  const written = new Set(writes.map(({ target }) => target.uid));
  const skipped = assessed.filter(({ uid }) => !written.has(uid));
  const { refusedBy, why } = refusalOf(inquiry, setting);
  const overall = hazardsOf(world, prediction, (object) => viewer.sees(object));
  const ofTargets = assessed.filter(({ uid }) => written.has(uid));
  const confirmation = strictest([
    assessed.length > 1 || writes.length === 0 ? 'click' : 'none',
    ...[overall, ...ofTargets].map(confirmationOf),
  ]);

  const untried = dryRuns.size > 0 ? ofTargets.filter(({ uid }) => !dryRuns.has(uid)).length : 0;
  const leftOut = why ? undefined : skipped[0]?.refusal;
  const targets =
    writes.length > 0 ? writes.map(({ target }) => target) : assessed.flatMap(({ target }) => target ?? []);
  // Now, since `refusal` and `warnings` repeat its words as plain text.
  const explanation = await viewer.redact(planSchema.shape.explanation, {
    title: titleOf(checks, action, targets),
    refusal: why && withPrefixAdvice(why, inquiry, viewer),
    warnings: [
      ...gather([overall.warnings]),
      ...gather(ofTargets.map(({ warnings = {} }) => warnings)),
      ...(leftOut
        ? [
            say`${untried > 0 ? 'At least ' : ''}${counted(skipped.length, 'object')} will be left out. ${leftOut}`,
          ]
        : []),
      ...(action.type === 'remove-finalizer' ? livingAmong(targets) : []),
      ...saving.warnings,
    ],
    consequences: [
      ...gather(ofTargets.map(({ consequences = {} }) => consequences)),
      ...saving.consequences,
      ...(untried > 0
        ? [
            say`Only a sample of ${formatCount(dryRuns.size)} had a dry run. This forecast takes it that the API server accepts the other ${formatCount(untried)}, and it may refuse any of them.`,
          ]
        : []),
    ],
  });
  const sent = [...dryRuns.values()].filter(({ isDryRun }) => isDryRun);
  const rejected = sent.filter(({ refusal }) => refusal).length;
  return {
    allowed: refusedBy === undefined,
    refusal: explanation.refusal?.summary,
    warnings: explanation.warnings.map(({ summary }) => summary),
    confirmation,
    phrase: confirmation === 'typed' ? phraseFor(targets) : undefined,
    digest: digestOf(inquiry, confirmation),
    kubectl: writes
      .flatMap((write) => {
        const kind = graph.kind(write.target.groupKind);
        return kind ? kubectlFor(kind, write, setting.context) : [];
      })
      .join('\n'),
    forecast: prediction.forecast,
    refusedBy,
    rehearsal: setting.rehearsal,
    dryRun: { passed: sent.length - rejected, rejected, untried: untried || undefined },
    targets: targets.slice(0, LISTED_TARGETS).map(refOf),
    targetCount: targets.length,
    harms: harmsOf(world, prediction),
    explanation,
  };
}
