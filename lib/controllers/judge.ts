import { type Context, memoized } from '@/lib/graph/context';
import {
  type HolderGroup,
  holderGroupFrom,
  holderGroupKey,
  holderGroupOf,
  reportersOf,
} from '@/lib/graph/holder-groups';
import type { Acquaintance } from '@/lib/model/controllers/acquaintance';
import { factsOf } from '@/lib/model/objects/facts';
import { JOB_TRACKING, NAMESPACE_CONTENTS } from '@/lib/model/objects/finalizers';
import { JOB, LEASE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { code, say } from '@/lib/model/text/sentence';
import type { Evidence, Judgement } from '@/lib/model/controllers/verdict';
import { knownAs } from './catalogue/catalogue';
import { isInstalled } from './controller';
import { type Grounds, orLastSeen } from './last-seen';
import { appliesManifests } from './managers';
import { namedByRoles } from './rights';
import { ruleOn, type Ruling } from './ruling';
import { type Search, searchFor } from './search';
import { targetOf } from './target';
import { attribute, type Attribution } from './ties';
import { tracesOf } from './traces';

const BUILT_IN_JOB_CONTROLLER = 'kubernetes.io/job-controller';

interface Judged {
  ruling: Omit<Ruling, 'suspect'>;
  /** Absent for Kubernetes' own finalizers, whose verdict rests on nothing that is watched. */
  grounds?: Grounds;
  /** What is worth remembering of it. */
  lesson?: Omit<Acquaintance, 'at'>;
  /** For one that was uninstalled: what shows that, and whether the holders' kind was its own. */
  remains?: Omit<Acquaintance, 'at'> & { isOwnKind: boolean; evidence: Evidence[] };
}

/** Only a controller that is the one answer, and at work. */
function lessonOf(
  { group, removers }: Search,
  { tie, sides }: Attribution,
  { verdict, suspect }: Ruling,
): Judged['lesson'] {
  if (verdict !== 'alive' || sides.length > 1 || !suspect?.right || suspect.createdAt === undefined)
    return undefined;
  const { finalizer, groupKind, driver } = group;
  const { object: workload, createdAt, ownerUid, account, programs, right } = suspect;
  const namespace = right.isNarrow ? group.namespace : undefined;
  return {
    finalizer,
    groupKind,
    namespace,
    driver,
    tie,
    removers,
    workload,
    createdAt,
    ownerUid,
    account,
    programs,
  };
}

function rule(context: Context, group: HolderGroup): Judged {
  const entry = knownAs(context, group.finalizer, group.groupKind)?.entry;
  if (entry?.builtIn)
    return {
      ruling: { verdict: 'alive', basis: 'built-in', evidence: [say`Kubernetes itself handles it.`] },
    };

  const target = targetOf(context, group.finalizer, group.groupKind);
  const isPerDriver = entry?.target?.key === 'csi-driver';
  const search = searchFor(
    context,
    isPerDriver ? { ...group, driver: knownAs(context, group.finalizer, group.groupKind)?.suffix } : group,
  );
  const attribution = attribute(search);
  const present = attribution?.sides.flat().filter(({ state }) => state !== 'gone') ?? [];
  // A CSI driver need not register a CSIDriver object, so it is gone only if its attacher is too.
  const outlivesTarget = isPerDriver
    ? !context.graph.isLive(LEASE) || present.some(({ elections }) => elections.length > 0)
    : entry?.target?.swept && present.length > 0;
  const grounds = {
    kinds: [group.groupKind, ...(entry?.target?.kinds ?? [])],
    present: [
      ...search.candidates.filter(isInstalled).map(({ object, state }) => `${object.uid} ${state}`),
      target?.state === 'present' ? target.object.uid : '',
    ]
      .sort()
      .join(),
  };
  if (target?.state === 'gone' && !outlivesTarget && context.graph.isLive(group.groupKind, group.namespace)) {
    const controller = { object: target.object, state: 'gone' } as const;
    return {
      ruling: { verdict: 'dead', basis: 'target-gone', evidence: [target.evidence], controller },
      grounds,
    };
  }
  const found = ruleOn(search, attribution);
  // A running controller does nothing for a target that has gone.
  const mayLackTarget = target?.state === 'gone' || (target?.state === 'unseen' && target.isInGap);
  const ruling: Ruling =
    found.verdict === 'alive' && mayLackTarget && !outlivesTarget
      ? { ...found, verdict: 'unknown', basis: 'incomplete' }
      : found;
  const adders = group.managers.map((name) =>
    appliesManifests(name) && !search.adders.includes(name)
      ? say`Written by ${code(name)}, which is not its controller.`
      : say`Added by field manager ${code(name)}.`,
  );
  const { verdict, basis, controller, remedy } = ruling;
  const evidence = [
    ...adders,
    ...(target && target.state !== 'gone' ? [target.evidence] : []),
    ...ruling.evidence,
  ];
  const judged = { ruling: { verdict, basis, evidence, controller, remedy }, grounds };
  if (!attribution) return judged;
  if (basis !== 'uninstalled' || !ruling.suspect)
    return { ...judged, lesson: lessonOf(search, attribution, ruling) };
  const traces = tracesOf(context, search.group, attribution.tie, ruling.suspect, attribution.sides.flat());
  return {
    ...judged,
    lesson: search.knowsTraces ? undefined : traces,
    remains: { ...traces, isOwnKind: search.isOwn, evidence: ruling.suspect.evidence },
  };
}

export const outcomeOf = memoized((context, key): Judged => rule(context, holderGroupFrom(key)));

const judgeByKey = memoized((context, key): Judgement => {
  const { finalizer, groupKind } = holderGroupFrom(key);
  const entry = knownAs(context, finalizer, groupKind)?.entry;
  const known = entry && {
    project: entry.project,
    cleansUp: entry.cleansUp,
    ifRemoved: entry.ifRemoved,
    risk: entry.risk,
  };
  const { ruling, grounds } = outcomeOf(context, key);
  const judgement = { name: finalizer, ...ruling, known };
  return grounds ? orLastSeen(context, key, judgement, grounds) : judgement;
});

export function judgeGroup(context: Context, group: HolderGroup): Judgement {
  return judgeByKey(context, holderGroupKey(group));
}

/** The names of the objects in a group that some role singles out, and that may so have another verdict. */
export function singledOut(context: Context, { groupKind, namespace = '' }: HolderGroup): string[] {
  return namedByRoles(context, `${groupKind} ${namespace}`);
}

function judgeDelegated(context: Context, pod: ObjectRecord, judgement: Judgement): Judgement {
  const job = context.graph.object(pod.owners.find(({ kind }) => kind === 'Job')?.uid ?? '');
  const delegate = factsOf(job, 'workload')?.managedBy;
  if (!job || !delegate || delegate === BUILT_IN_JOB_CONTROLLER) return judgement;
  const managers = [...new Set([...holderGroupOf(pod, JOB_TRACKING).managers, ...reportersOf(job)])].sort();
  const ofDelegate = judgeGroup(context, {
    finalizer: delegate,
    groupKind: JOB,
    namespace: job.namespace,
    managers,
  });
  const delegation = say`${job} is delegated to ${code(delegate, job)}, so Kubernetes leaves this finalizer alone.`;
  return {
    ...ofDelegate,
    name: JOB_TRACKING,
    known: judgement.known,
    evidence: [delegation, ...ofDelegate.evidence],
  };
}

/** The verdict on one object's finalizer: its group's, unless a role names it, it is misplaced or its Job has delegated it. */
export function judge(context: Context, record: ObjectRecord, finalizer: string): Judgement {
  const group = holderGroupOf(record, finalizer);
  const judgement = judgeGroup(context, group);
  if (judgement.basis !== 'built-in') {
    const isSingledOut = singledOut(context, group).includes(record.name);
    return isSingledOut ? judgeGroup(context, { ...group, name: record.name }) : judgement;
  }
  if (
    finalizer === NAMESPACE_CONTENTS &&
    factsOf(record, 'namespace')?.specFinalizers.includes(finalizer) === false
  ) {
    const misplaced = say`Kubernetes handles this name only in ${code('spec.finalizers')}, and here it is in ${code('metadata')}.`;
    return { name: finalizer, verdict: 'unknown', basis: 'no-trace', evidence: [misplaced] };
  }
  return finalizer === JOB_TRACKING ? judgeDelegated(context, record, judgement) : judgement;
}
