// What keeps a controller that runs from acting.
import type { Context } from '@/lib/graph/context';
import { LEASE, NAMESPACE, SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import { matchGlob } from '@/lib/model/controllers/names';
import { apiGroupOf, type Ref } from '@/lib/model/objects/ref';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import type { Evidence } from '@/lib/model/controllers/verdict';
import { best } from './best';
import type { Election } from './controller';
import { LONGEST_RENEWAL_MS, reportOn } from './elections';
import { podsUnder } from './installed';
import { FIT, rightOf, seesRights } from './rights';
import type { Candidate, Search } from './search';

export interface Obstacle {
  basis: 'no-rights' | 'not-leading';
  evidence: Evidence[];
  remedy: Sentence;
  /** It has not acted after this moment. */
  since: number;
}

function accountOf({ graph }: Context, account: string): Ref {
  const [namespace, name = ''] = account.split('/');
  const uid = graph.named(SERVICE_ACCOUNT, namespace, name)?.uid ?? '';
  return { apiVersion: 'v1', kind: SERVICE_ACCOUNT, namespace, name, uid };
}

function lostAccount({ context }: Search, { object, account = '' }: Candidate): Obstacle | undefined {
  const own = accountOf(context, account);
  const isLost = own.uid === '' && context.graph.isLive(SERVICE_ACCOUNT, own.namespace);
  // Kubernetes makes the default account again.
  if (!isLost || account === '' || own.name === 'default') return undefined;
  return {
    basis: 'no-rights',
    evidence: [say`${own} is gone, and the token of ${object} with it.`],
    remedy: say`Create ${own} again and restart ${object}. It then finishes the clean-up itself.`,
    since: Infinity,
  };
}

function lostRights(
  { context, group }: Search,
  { object, account = '', fit }: Candidate,
): Obstacle | undefined {
  if (fit !== FIT.none) return undefined;
  const { graph } = context;
  const own = accountOf(context, account);
  const resource = code(
    [graph.kind(group.groupKind)?.plural, apiGroupOf(group.groupKind)].filter(Boolean).join('.'),
  );
  const isClosed = graph.named(NAMESPACE, undefined, group.namespace ?? '')?.deletedAt !== undefined;
  const how = isClosed
    ? ', with a ClusterRoleBinding, since a namespace that is being deleted accepts no new RoleBinding'
    : '';
  return {
    basis: 'no-rights',
    evidence: [
      say`No role lets its ${own} update ${resource}${group.namespace === undefined ? '' : ' in this namespace'}.`,
    ],
    remedy: say`Let ${own} list, watch, update and patch ${resource}${how}. ${object} then finishes the clean-up itself.`,
    since: Infinity,
  };
}

/** Each sidecar of a Pod has its own election. */
export function ownElections(
  { catalogued, adders, reporters }: Search,
  { elections }: Candidate,
): Election[] {
  const names = [...catalogued.names, ...adders, ...reporters];
  return best(
    elections,
    ({ lease, managers }) =>
      catalogued.leases.some((name) => matchGlob(name, lease.name) !== undefined) ||
      managers.some((name) => names.includes(name)),
  );
}

function notLeading(search: Search, candidate: Candidate): Obstacle | undefined {
  const { context } = search;
  const { object, account = '' } = candidate;
  const mayHold = (then: Context, { lease: { namespace, name } }: Election): boolean =>
    !seesRights(then, namespace) ||
    rightOf(then, account, { groupKind: LEASE, namespace, name }) !== undefined;
  const isHeld = (one: Election): boolean =>
    one.lapsedAt === undefined && (!context.before || mayHold(context, one) || !mayHold(context.before, one));
  const pods = podsUnder(context, object);
  const isByItsPod = ({ host }: Election): boolean => pods.some(({ name }) => name === host);
  // A Lease in another namespace, which it may not even take, is a namesake's or from before it moved.
  const elections = ownElections(search, candidate).filter(
    (one) =>
      one.lease.namespace === object.namespace || isByItsPod(one) || mayHold(context.before ?? context, one),
  );
  const [election] = best(elections, ({ lapsedAt = Infinity }) => lapsedAt);
  if (!election || elections.some(isHeld)) return undefined;
  const { lease, lapsedAt = Infinity, durationMs } = election;
  // A new Pod must wait out the Lease of the one before it.
  const wait = Math.min(Math.max(durationMs, 15_000), LONGEST_RENEWAL_MS);
  if (!isByItsPod(election) && pods.some(({ createdAt }) => !context.passed(createdAt + wait)))
    return undefined;
  const evidence = [lapsedAt === Infinity ? say`It loses the right to hold ${lease}.` : reportOn(election)];
  const remedy = mayHold(context, election)
    ? say`Read the log of ${object}, and restart it if it hangs. Once it leads, it finishes the clean-up itself.`
    : say`Let ${accountOf(context, account)} get and update ${lease}. Once ${object} leads, it finishes the clean-up itself.`;
  return { basis: 'not-leading', evidence, remedy, since: lapsedAt };
}

export function obstacleOf(search: Search, candidate: Candidate): Obstacle | undefined {
  return lostRights(search, candidate) ?? lostAccount(search, candidate) ?? notLeading(search, candidate);
}
