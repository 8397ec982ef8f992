// What a controller leaves when its workload goes: the sight of that, a Lease, an account, or our memory of it.
import { type Context, hasSettled, memoized } from '@/lib/graph/context';
import { areAllPodsSeen, podsRunningAs } from '@/lib/graph/pods';
import { controllerOf } from '@/lib/graph/references';
import type { Acquaintance } from '@/lib/model/controllers/acquaintance';
import type { Change } from '@/lib/model/history/change';
import { NODE, SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import { bears, tellingWordsOf } from '@/lib/model/controllers/names';
import { controllerUidOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, groupKindOf, type Ref } from '@/lib/model/objects/ref';
import { code, say } from '@/lib/model/text/sentence';
import { otherUsesOf } from './borrowed-accounts';
import { at, type Controller, type Election } from './controller';
import {
  departures,
  DEPLOYED_POD_NAME,
  electionOf,
  holdersOf,
  isStillWritten,
  leasesHeldBy,
  leasesIn,
  leasesNamedFor,
  reportOn,
  stemOf,
} from './elections';
import { installedAs } from './installed';
import { grantsTo, isAccount } from './rights';

const GONE = { state: 'gone', programs: [] as string[], elections: [] as Election[] } as const;

/** A workload may be deleted only to be created again, so its going proves nothing at first. */
function traceSince(context: Context, moment: number): Controller['trace'] {
  return context.passed(moment + context.stuckAfter) ? 'firm' : 'fresh';
}

/** What an operator made, it makes again. */
function unlessOwned({ graph }: Context, gone: Controller, ownerUid = ''): Controller {
  const owner = graph.object(ownerUid);
  if (!owner || isTerminating(owner)) return gone;
  const evidence = [...gone.evidence, say`Its owner, ${owner}, is still there and may start it again.`];
  return { ...gone, state: 'down', trace: undefined, evidence };
}

export function departed(context: Context, { object, at: leftAt, serviceAccount }: Change): Controller {
  const trace = traceSince(context, leftAt);
  const what = trace === 'firm' ? 'was deleted and has not been replaced' : 'has just been deleted';
  const account = `${object.namespace ?? ''}/${serviceAccount ?? ''}`;
  return {
    ...GONE,
    object,
    account,
    trace,
    stoppedAt: leftAt,
    evidence: [at(leftAt, say`${object} ${what}.`)],
  };
}

/** The controller that was known, as it is now. */
export function recalled(context: Context, known: Acquaintance): Controller | undefined {
  const { workload: object, account, programs, createdAt } = known;
  const groupKind = groupKindOf(object);
  const present = context.graph.named(groupKind, object.namespace, object.name);
  if (present || !context.graph.isLive(groupKind, object.namespace))
    return present && installedAs(context, present.uid);
  const departure = departures(context).find((change) => change.object.uid === object.uid);
  const leftAt = context.graph.history(object.uid).at(-1)?.at ?? known.at;
  const gone = departure
    ? departed(context, departure)
    : {
        ...GONE,
        object,
        trace: traceSince(context, leftAt),
        stoppedAt: leftAt,
        evidence: [say`${object} is gone.`],
      };
  const elections = leasesHeldBy(context, object.name)
    .flatMap((uid) => (holdersOf(context, uid).length === 0 ? (electionOf(context, uid) ?? []) : []))
    .filter(({ lease, host }) => lease.namespace === object.namespace && stemOf(host) === object.name);
  return unlessOwned(context, { ...gone, account, programs, createdAt, elections }, known.ownerUid);
}

/** A Lease that no workload beside it holds: its leader runs out of sight, or has gone. */
function leaderless(context: Context, election: Election): Controller {
  const { lease, host, lapsedAt } = election;
  const known = { ...GONE, object: lease, elections: [election], evidence: [reportOn(election)] };
  if (lapsedAt === undefined) return { ...known, state: 'running' };
  const trace = isStillWritten(context, lease, 0, context.stuckAfter)
    ? 'fresh'
    : traceSince(context, lapsedAt);
  const lapsed = { ...known, stoppedAt: lapsedAt };
  const name = context.graph.named(NODE, undefined, host) ? undefined : stemOf(host);
  if (name !== undefined) {
    const kind = DEPLOYED_POD_NAME.test(host) ? 'Deployment' : 'Workload';
    const seen = departures(context).find(
      ({ object }) => object.name === name && object.namespace === lease.namespace,
    );
    const object = seen?.object ?? { apiVersion: 'apps/v1', kind, namespace: lease.namespace, name, uid: '' };
    const evidence = [...known.evidence, say`Its holder's workload, ${code(name, lease)}, is gone.`];
    return { ...lapsed, object, trace, evidence };
  }
  if (host === '' || bears(lease.name, host)) return { ...lapsed, trace };
  const elsewhere = say`The last holder of ${lease} was no Pod, so it may run outside the cluster.`;
  return { ...lapsed, evidence: [...known.evidence, elsewhere] };
}

/** Follows a Lease to the workload that holds it, or to the proof that there is none. */
export const behindLease = memoized((context, uid): Controller[] => {
  const election = electionOf(context, uid);
  if (!election) return [];
  const holders = holdersOf(context, uid).flatMap((holder) => installedAs(context, holder) ?? []);
  const isOwn = ({ object, account = '' }: Controller): boolean =>
    election.lapsedAt === undefined ||
    object.namespace === election.lease.namespace ||
    leasesNamedFor(context, account).some((lease) => lease.uid === uid);
  // One of that name in another namespace is its holder or a namesake, which only its rights can tell.
  return holders.some(isOwn) ? holders : [...holders, leaderless(context, election)];
});

/** The Leases that nobody holds any more, and that an account's Role names or that lie beside it under a like name. */
function electionsLeftBy(context: Context, account: string): Election[] {
  const [namespace = '', name = ''] = account.split('/');
  const words = tellingWordsOf(name);
  const named = leasesNamedFor(context, account).map(({ uid }) => uid);
  return [...new Set([...named, ...leasesIn(context, namespace).map(({ uid }) => uid)])]
    .flatMap((uid) => electionOf(context, uid) ?? [])
    .filter(({ lease, host }) => {
      const theirs = tellingWordsOf(`${lease.name} ${host}`);
      const isAlike = words.length > 0 && words.every((word) => theirs.includes(word));
      return (isAlike || named.includes(lease.uid)) && holdersOf(context, lease.uid).length === 0;
    });
}

function hasLivingOwner({ graph }: Context, pod: ObjectRecord): boolean {
  const owner = controllerOf(graph, pod);
  return owner !== undefined && !isTerminating(owner) && !isTerminating(pod);
}

/** Some operators set no owner reference on what they install, and only name themselves in a label. */
function makerOf({ graph }: Context, account: ObjectRecord): string | undefined {
  const named = graph.indexed('workloadNames', account.labels['app.kubernetes.io/managed-by'] ?? '');
  return controllerUidOf(account) ?? named.sort(compareRefs)[0]?.uid;
}

function vacant(context: Context, account: string, binding: Ref): Controller[] {
  const { graph } = context;
  const [namespace = '', name = ''] = account.split('/');
  const existing = graph.named(SERVICE_ACCOUNT, namespace, name);
  const object = { apiVersion: 'v1', kind: SERVICE_ACCOUNT, namespace, name, uid: existing?.uid ?? '' };
  if (!areAllPodsSeen(context, namespace) || !graph.isLive(SERVICE_ACCOUNT, namespace))
    return [
      {
        ...GONE,
        object,
        account,
        state: 'unseen',
        evidence: [say`What runs as ${object} has not been read.`],
      },
    ];
  const pods = podsRunningAs(context, namespace, name) ?? [];
  const running = pods.flatMap((uid) => installedAs(context, uid) ?? []);
  if (running.length > 0) return running;

  const elections = electionsLeftBy(context, account);
  const known = { ...GONE, object, account, elections };
  const held = elections.filter(({ lapsedAt }) => lapsedAt === undefined);
  if (held.length > 0) return [{ ...known, state: 'running', evidence: held.map(reportOn) }];
  const left = departures(context)
    .filter((change) => change.object.namespace === namespace && change.serviceAccount === name)
    .slice(0, 1)
    .map((change) => ({ ...departed(context, change), elections }));
  // One that was seen to go was the account's user.
  const uses = existing && left.length === 0 ? otherUsesOf(context, object) : [];
  if (uses.length > 0) return [{ ...known, state: 'external', evidence: uses }];
  const [finished] = [
    ...graph.indexed('workloadAccounts', account).sort(compareRefs),
    ...pods.flatMap((uid) => graph.object(uid) ?? []).filter((pod) => hasLivingOwner(context, pod)),
  ];
  // The account of an installer's hook says nothing of where the controller is.
  if (existing && finished)
    return [...left, { ...known, evidence: [say`Only ${finished}, which is not running, uses ${object}.`] }];
  const what = existing ? say`no workload runs as its ${object}` : say`its ${object} is gone`;
  const trace = hasSettled(context, binding.uid) ? 'firm' : 'fresh';
  const gone: Controller = {
    ...known,
    trace,
    evidence: [say`${binding} remains, but ${what}.`, ...elections.slice(0, 1).map(reportOn)],
  };
  // Without its account, a workload that has just gone is not coming straight back.
  const before = existing ? left : left.map((controller): Controller => ({ ...controller, trace }));
  return [...before, unlessOwned(context, gone, existing && makerOf(context, existing))];
}

/** Follows a binding's subject to the workloads that run as it, or to the proof that there are none. */
export const behindSubject = memoized((context, subject): Controller[] => {
  const binding = grantsTo(context, subject)[0]?.binding;
  if (!binding) return [];
  if (!isAccount(subject)) {
    const [, kind = '', name = ''] = /^(\w+):(.*)$/s.exec(subject) ?? [];
    const evidence = [
      say`${binding} names ${kind} ${code(name, binding)}, which may run outside the cluster.`,
    ];
    return [{ ...GONE, object: binding, state: 'external', account: subject, programs: [name], evidence }];
  }
  const installed = context.graph
    .indexed('workloadAccounts', subject)
    .sort(compareRefs)
    .flatMap(({ uid }) => installedAs(context, uid) ?? []);
  return installed.length > 0 ? installed : vacant(context, subject, binding);
});
