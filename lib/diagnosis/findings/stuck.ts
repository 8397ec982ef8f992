import { foremost, isOrderly, ranked } from '@/lib/rules/cause';
import { memoized } from '@/lib/graph/context';
import { storyOf } from '@/lib/diagnosis/waits/story';
import { lastingSteps, pathTo, type Step, stepsFrom } from '@/lib/diagnosis/waits/trace';
import { ByInputs } from '@/lib/model/by-identity';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { REASONS } from '@/lib/model/diagnosis/reasons';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import { code, counted, say, type Sentence } from '@/lib/model/text/sentence';
import { type Draft, titleOf } from './draft';

/** So many objects held up make a finding critical. */
const MANY = 10;

export function briefOf(causes: Cause[], titled: readonly Ref[]): Sentence {
  const [first] = causes;
  if (first?.reason === 'unseen' && first.finalizer)
    return say`Reports contents held by ${code(first.finalizer, first.object)}`;
  if (first?.reason !== 'finalizer')
    return say`${REASONS[first?.reason ?? 'unseen'].brief ?? 'May wait for something that cannot be seen'}`;
  const held = causes.filter(({ verdict }) => verdict === first.verdict);
  const finalizers = new Set(held.map(({ finalizer }) => finalizer)).size;
  const holders = new Map(held.map(({ object }) => [object.uid, object]));
  if (finalizers === 1 && holders.size === titled.length && titled.every(({ uid }) => holders.has(uid))) {
    const target = first.judgement?.basis === 'target-gone' && first.judgement.controller?.object.kind;
    return target
      ? say`A finalizer names a ${target} that is gone`
      : say`Held by ${code(first.finalizer ?? '', first.object)}`;
  }
  const noun = first.verdict === 'dead' ? 'dead finalizer' : 'finalizer';
  return say`Held by ${counted(finalizers, noun)} on ${titleOf([...holders.values()])}`;
}

/** The sets of steps that waits join, starting from the stuck ones. */
function websAmong(stuck: Step[]): Step[][] {
  const reached = new Set(stuck);
  const waiters = new Map<Step, Step[]>();
  for (const step of reached) {
    for (const next of step.next.filter(({ troubled }) => troubled)) {
      reached.add(next);
      const others = waiters.get(next);
      if (others) others.push(step);
      else waiters.set(next, [step]);
    }
  }
  const webs: Step[][] = [];
  for (const seed of reached) {
    const web = new Set([seed]);
    for (const step of web) {
      reached.delete(step);
      for (const next of step.next) if (next.troubled) web.add(next);
      for (const waiter of waiters.get(step) ?? []) web.add(waiter);
    }
    webs.push([...web]);
  }
  return webs;
}

function oldestFirst(a: Step, b: Step): number {
  return (a.record.deletedAt ?? 0) - (b.record.deletedAt ?? 0) || compareRefs(a.record, b.record);
}

function draftOf(trouble: Step[], ageUnknown?: true): Draft[] {
  const members = trouble.filter((step) => step.stuck).sort(oldestFirst);
  const awaited = new Set(members.flatMap((step) => step.next));
  const heads = members.filter((step) => !awaited.has(step));
  const causes = ranked(trouble.flatMap((step) => step.causes).filter((cause) => !isOrderly(cause)));
  const lead = heads[0] ?? members[0];
  const [first] = causes;
  if (!lead || !first) return [];

  const [told = first] = heads.length > 1 ? ranked(stepsFrom(lead).flatMap((step) => step.causes)) : causes;
  const titled = (heads.length > 0 ? heads : members).map(({ record }) => record);
  return [
    {
      type: causes.every(({ reason }) => reason === 'collector-stalled')
        ? 'collector-stalled'
        : 'stuck-deletion',
      severity:
        members.length >= MANY || causes.some(({ reason }) => reason === 'api-service')
          ? 'critical'
          : 'warning',
      affected: [...new Set([lead, ...heads, ...members])].map(({ record }) => refOf(record)),
      causes,
      title: titleOf(titled),
      summary: storyOf(say`${lead.record}`, pathTo(lead, told), told),
      brief: briefOf(causes, titled),
      since: members[0]?.record.deletedAt,
      ageUnknown,
    },
  ];
}

/**
 * Every stuck object is in exactly one group, with all those whose first cause is the same. Joining by any shared
 * cause would chain unrelated troubles into one, through a namespace that happens to suffer from two.
 */
export const stuckByCause = memoized((context): Map<string | undefined, Step[][]> => {
  const stuck = [...lastingSteps(context).values()].filter((step) => step.stuck);
  return Map.groupBy(websAmong(stuck), (web) => foremost(web.flatMap((step) => step.causes))?.key);
});

const drafts = new ByInputs<Draft[]>();

export const stuckDeletions = memoized((context): Draft[] =>
  [...stuckByCause(context).values()].flatMap((webs) => {
    const trouble = webs.flat();
    // Steps are made anew, but all that they say follows from these.
    const inputs = trouble.flatMap(({ waits, record, stuck }) => [waits, record, stuck]);
    return drafts.get(inputs, () => draftOf(trouble, context.isUndated || undefined));
  }),
);
