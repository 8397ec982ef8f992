import { knownAs } from './catalogue/catalogue';
import { type Context, memoized } from '@/lib/graph/context';
import { type HolderGroup, holderGroupFrom, holderGroupKey, holderGroupOf } from '@/lib/graph/index-keys';
import { factsOf } from '@/lib/model/facts';
import { JOB_TRACKING, NAMESPACE_CONTENTS } from '@/lib/model/finalizers';
import * as kinds from '@/lib/model/kinds';
import type { ObjectRecord } from '@/lib/model/record';
import { kindNameOf } from '@/lib/model/ref';
import { code, listed, plural, say } from '@/lib/model/sentence';
import type { Controller, Evidence, Judgement } from '@/lib/model/verdict';
import { type Activity, activityOf } from './activity';
import { type Candidate, candidatesFor } from './candidates';
import { cluesByCatalogue } from './clues';
import { controllerNames } from './controller-names';
import { unlessDisabled } from './disabled';
import { isCourier } from './managers';
import { targetOf } from './target';

/** A controller is absent only if all of these are seen across the whole cluster. */
const SEARCHED_KINDS = [
  kinds.CLUSTER_ROLE,
  kinds.CLUSTER_ROLE_BINDING,
  kinds.ROLE,
  kinds.ROLE_BINDING,
  kinds.SERVICE_ACCOUNT,
  kinds.LEASE,
  kinds.DEPLOYMENT,
  kinds.STATEFUL_SET,
  kinds.DAEMON_SET,
  kinds.REPLICA_SET,
  kinds.JOB,
  kinds.CRON_JOB,
  kinds.POD,
];
const SHOWN_CANDIDATES = 3;
/** Field managers record whole seconds. */
const TIME_SLACK_MS = 1000;
const BUILT_IN_JOB_CONTROLLER = 'kubernetes.io/job-controller';

type Ruling = Pick<Judgement, 'verdict' | 'basis' | 'evidence' | 'controller'>;

function evidenceOf(candidates: Candidate[]): Evidence[] {
  return candidates.slice(0, SHOWN_CANDIDATES).flatMap((candidate) => candidate.evidence);
}

function controllerOf([first]: Candidate[]): Controller | undefined {
  return first && first.state !== 'unseen' ? { object: first.object, state: first.state } : undefined;
}

function ruling(
  verdict: Ruling['verdict'],
  basis: Ruling['basis'],
  on: Candidate[],
  ...more: Evidence[]
): Ruling {
  return { verdict, basis, evidence: [...evidenceOf(on), ...more], controller: controllerOf(on) };
}

/** Running or down, if anything that is surely or probably the controller is still installed. */
function ruleOnInstalled(candidates: Candidate[], { act }: Activity): Ruling | undefined {
  const isInstalled = ({ state }: Candidate): boolean => state === 'running' || state === 'down';
  const named = candidates.filter(({ tier }) => tier === 'named');
  const contenders = named.some(isInstalled) ? named : candidates.filter(({ tier }) => tier !== 'possible');
  const running = contenders.filter(({ state }) => state === 'running');
  if (running.length > 0) return ruling('alive', 'running', running, ...(act ? [act.evidence] : []));

  const stoppedSince = contenders.some(
    ({ stoppedAt }) => act && stoppedAt && stoppedAt + TIME_SLACK_MS > act.at,
  );
  const external = contenders.filter(({ state }) => state === 'external');
  // Whichever other candidate is running may have made a write under a generic name.
  const mayBeAnother =
    act?.isAmbiguous &&
    contenders.length > 0 &&
    external.length === 0 &&
    candidates.some(({ state }) => state === 'running');
  if (act && !stoppedSince && !mayBeAnother) return ruling('alive', 'acted', external, act.evidence);
  const down = contenders.filter(({ state }) => state === 'down');
  return down.length > 0 ? ruling('down', 'not-running', down) : undefined;
}

function ruleOnAbsence(context: Context, group: HolderGroup, candidates: Candidate[]): Ruling {
  const gone = candidates.filter(({ state, tier }) => state === 'gone' && tier !== 'possible');
  const unread = [...new Set([...SEARCHED_KINDS, group.groupKind])].filter(
    (kind) => !context.graph.isLive(kind),
  );
  const unseen = candidates.filter(({ state }) => state === 'unseen');
  if (unread.length > 0 || unseen.length > 0) {
    const gaps = listed(
      unread.map((kind) => plural(kindNameOf(kind))),
      5,
    );
    const evidence =
      unread.length > 0
        ? [say`The search is incomplete: ${gaps} are not seen across the whole cluster.`]
        : evidenceOf(unseen);
    return { verdict: 'unknown', basis: 'incomplete', evidence };
  }
  const external = candidates.filter(({ state }) => state === 'external');
  if (external.length > 0) return ruling('unknown', 'may-run-elsewhere', external, ...evidenceOf(gone));
  if (knownAs(context, group.finalizer, group.groupKind)?.entry.elsewhere) {
    return ruling(
      'unknown',
      'may-run-elsewhere',
      [],
      say`Its controller can run outside this cluster, unseen.`,
      ...evidenceOf(gone),
    );
  }
  const installed = candidates.filter(({ state }) => state !== 'gone');
  if (installed.length > 0) {
    const others = listed(installed.map(({ object }) => object));
    return ruling(
      'unknown',
      'no-trace',
      gone,
      say`Nothing names its controller for certain, and ${others} could be it.`,
    );
  }
  const traced = gone.filter(({ trace }) => trace);
  if (traced.length > 0) {
    const byWorkloadFirst = traced.toSorted(
      (a, b) => Number(b.object.apiVersion === 'apps/v1') - Number(a.object.apiVersion === 'apps/v1'),
    );
    return ruling('dead', 'uninstalled', byWorkloadFirst);
  }
  const names = controllerNames(context, group).map((name) => code(name));
  const searched = names.length > 0 ? say`${listed(names)} or its domain` : say`its domain`;
  const outcome = gone.length > 0 ? 'nothing that proves it gone' : 'no controller and no trace of one';
  return ruling(
    'unknown',
    'no-trace',
    gone,
    say`Searched RBAC, Leases and workloads for ${searched}, and found ${outcome}.`,
  );
}

function rule(context: Context, group: HolderGroup): Ruling {
  const entry = knownAs(context, group.finalizer, group.groupKind)?.entry;
  if (entry?.builtIn)
    return { verdict: 'alive', basis: 'built-in', evidence: [say`Kubernetes itself handles it.`] };

  const target = targetOf(context, group.finalizer, group.groupKind);
  const candidates = candidatesFor(context, group).map((candidate) =>
    unlessDisabled(context, group, candidate),
  );
  // A CSI driver need not register a CSIDriver object, so it is gone only if its attacher is too.
  const outlivesTarget =
    entry?.target?.key === 'csi-driver' &&
    (!context.graph.isLive(kinds.LEASE) ||
      cluesByCatalogue(context, group).some(({ state }) => state !== 'gone'));
  if (target?.state === 'gone' && !outlivesTarget && context.graph.isLive(group.groupKind, group.namespace)) {
    const controller = { object: target.object, state: 'gone' } as const;
    return { verdict: 'dead', basis: 'target-gone', evidence: [target.evidence], controller };
  }
  const decided =
    ruleOnInstalled(candidates, activityOf(context, group.finalizer, group.groupKind)) ??
    ruleOnAbsence(context, group, candidates);
  const adders = group.managers.map((name) =>
    isCourier(name)
      ? say`Written by ${code(name)}, which is not its controller.`
      : say`Added by field manager ${code(name)}.`,
  );
  const ofTarget = target && target.state !== 'gone' ? [target.evidence] : [];
  return { ...decided, evidence: [...adders, ...ofTarget, ...decided.evidence] };
}

const judgeByKey = memoized((context, key): Judgement => {
  const group = holderGroupFrom(key);
  const entry = knownAs(context, group.finalizer, group.groupKind)?.entry;
  const known = entry && {
    project: entry.project,
    cleansUp: entry.cleansUp,
    ifRemoved: entry.ifRemoved,
    risk: entry.risk,
  };
  return { name: group.finalizer, ...rule(context, group), known };
});

export function judgeGroup(context: Context, group: HolderGroup): Judgement {
  return judgeByKey(context, holderGroupKey(group));
}

/** The verdict on one object's finalizer: its group's, unless it is misplaced or its Job has delegated it. */
export function judge(context: Context, record: ObjectRecord, finalizer: string): Judgement {
  const judgement = judgeGroup(context, holderGroupOf(record, finalizer));
  if (judgement.basis !== 'built-in') return judgement;
  if (
    finalizer === NAMESPACE_CONTENTS &&
    factsOf(record, 'namespace')?.specFinalizers.includes(finalizer) === false
  ) {
    const misplaced = say`Kubernetes handles this name only in ${code('spec.finalizers')}, and here it is in ${code('metadata')}.`;
    return { name: finalizer, verdict: 'unknown', basis: 'no-trace', evidence: [misplaced] };
  }
  if (finalizer !== JOB_TRACKING) return judgement;
  const job = context.graph.object(record.owners.find(({ kind }) => kind === 'Job')?.uid ?? '');
  const delegate = factsOf(job, 'workload')?.managedBy;
  if (!job || !delegate || delegate === BUILT_IN_JOB_CONTROLLER) return judgement;
  const reporters = job.managers
    .filter(({ subresource }) => subresource === 'status')
    .map(({ name }) => name);
  const ofDelegate = judgeGroup(context, {
    finalizer: delegate,
    groupKind: kinds.JOB,
    namespace: job.namespace,
    managers: [...new Set([...holderGroupOf(record, finalizer).managers, ...reporters])].sort(),
  });
  const delegation = say`${job} is delegated to ${code(delegate, job)}, so Kubernetes leaves this finalizer alone.`;
  return {
    ...ofDelegate,
    name: finalizer,
    known: judgement.known,
    evidence: [delegation, ...ofDelegate.evidence],
  };
}
