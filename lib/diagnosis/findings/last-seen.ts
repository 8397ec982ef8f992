// A finding needs positive evidence, so most would vanish with the watches that they rest on. They stay, marked stale.
import { judge } from '@/lib/controllers/judge';
import { type Context, memoized } from '@/lib/graph/context';
import { scopesIn } from '@/lib/graph/coverage';
import type { Cause } from '@/lib/model/diagnosis/finding';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { groupKindOf } from '@/lib/model/objects/ref';
import { type Diagnosed, worstFirst } from './findings';

interface Kept {
  diagnosed: Diagnosed;
  /** The scopes that went stale as it was lost, or since. It is kept until they are all back. */
  scopes: string[];
  /** Its objects as they were. News of one of them ends it. */
  records: (ObjectRecord | undefined)[];
}

const staleScopes = memoized(({ graph }) =>
  scopesIn(
    graph,
    graph.kinds().map(({ groupKind }) => groupKind),
    'stale',
  ),
);

function isUnseen({ causes }: Diagnosed): boolean {
  return causes.some(({ reason }) => reason === 'unseen');
}

function saysLess(now: Diagnosed | undefined, before: Diagnosed): boolean {
  return !now || now.affected.length < before.affected.length || (isUnseen(now) && !isUnseen(before));
}

function hasItsVerdict(context: Context, { object, finalizer, judgement }: Cause): boolean {
  const holder = judgement && finalizer !== undefined && context.graph.object(object.uid);
  return (
    !holder ||
    judgement.basis === 'built-in' ||
    judge(context, holder, finalizer).verdict === judgement.verdict
  );
}

function markedStale(diagnosed: Diagnosed): Diagnosed {
  const { finding } = diagnosed;
  const causes = finding.causes.map((cause) => ({ ...cause, fixes: [] }));
  return { ...diagnosed, finding: { ...finding, causes, stale: true } };
}

/** Keeps the findings that were lost, or cut short, at the moment when a kind went stale. */
export class LastSeenFindings {
  private stale: readonly string[] = [];
  private kept = new Map<string, Kept>();

  /** `before` is what this last returned, and `now` has taken its ids. */
  merge(context: Context, before: readonly Diagnosed[], now: Diagnosed[]): Diagnosed[] {
    const { graph } = context;
    const stale = staleScopes(context);
    const newlyStale = stale.filter((scope) => !this.stale.includes(scope));
    const earlier = this.kept;
    [this.stale, this.kept] = [stale, new Map<string, Kept>()];
    if (stale.length === 0) return now;

    const byId = new Map(now.map((diagnosed) => [diagnosed.finding.id, diagnosed]));
    for (const shown of before) {
      const { id } = shown.finding;
      const { diagnosed = shown, scopes: known = [], records: old } = earlier.get(id) ?? {};
      const scopes = [...known.filter((scope) => stale.includes(scope)), ...newlyStale];
      if (scopes.length === 0 || !saysLess(byId.get(id), diagnosed)) continue;
      const records = diagnosed.affected.map(({ uid }) => graph.object(uid));
      const isUnchanged = records.every((record, index) => record && (!old || record === old[index]));
      if (isUnchanged && diagnosed.finding.causes.every((cause) => hasItsVerdict(context, cause)))
        this.kept.set(id, { diagnosed, scopes, records });
    }

    const kept = [...this.kept.values()].map(({ diagnosed }) => diagnosed);
    const keysOf = ({ finding, affected }: Diagnosed): string[] =>
      affected.map(({ uid }) => `${finding.type} ${uid}`);
    const told = new Set(kept.flatMap(keysOf));
    const isStale = ({ finding: { objects, causes } }: Diagnosed): boolean =>
      causes.some(({ judgement }) => judgement?.stale) ||
      objects.some((object) => graph.coverage(groupKindOf(object), object.namespace)?.state === 'stale');
    const others = now
      .filter((other) => !this.kept.has(other.finding.id) && !keysOf(other).every((key) => told.has(key)))
      .map((other): Diagnosed =>
        isStale(other) ? { ...other, finding: { ...other.finding, stale: true } } : other,
      );
    return [...kept.map(markedStale), ...others].sort(worstFirst);
  }
}
