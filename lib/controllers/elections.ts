import { type Context, memoized, RECENTLY_MS } from '@/lib/graph/context';
import { hostOf, workloadNamesOf } from '@/lib/graph/controller-keys';
import { factsOf } from '@/lib/model/objects/facts';
import { LEASE, POD } from '@/lib/model/objects/kinds';
import { tellingWordsOf } from '@/lib/model/controllers/names';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import { say } from '@/lib/model/text/sentence';
import type { Evidence } from '@/lib/model/controllers/verdict';
import { at, type Controller, type Election } from './controller';
import { isTool } from './managers';
import { grantsTo } from './rights';

const DEFAULT_DURATION_SECONDS = 15;
export const LONGEST_RENEWAL_MS = 60_000;
/** Kubernetes draws the random parts of Pod names from letters that spell no words. */
const GENERATED_POD_NAME = /^(.+?)(-[bcdfghj-np-tv-xz0-9]{6,10})?-[bcdfghj-np-tv-xz0-9]{5}$/;
export const DEPLOYED_POD_NAME = /^(.+)-[a-z0-9]{8,10}-[a-z0-9]{5}$/;
/** Not `ip-10-0-1-23` or `build-01`, which are machines. */
const STATEFUL_POD_NAME = /^(?!.*-\d+-\d+$)(.+)-(0|[1-9]\d?)$/;

/** The name of the workload, if the host is named as a Pod is. */
export function stemOf(host: string): string | undefined {
  return (DEPLOYED_POD_NAME.exec(host) ?? GENERATED_POD_NAME.exec(host) ?? STATEFUL_POD_NAME.exec(host))?.[1];
}

/** `renewTime` is by the holder's clock, which may be far behind. The time of a write is the API server's. */
export function isStillWritten(context: Context, { uid }: Ref, since: number, pause: number): boolean {
  const lease = context.graph.object(uid);
  return (lease?.managers ?? []).some(
    ({ at: writtenAt = 0 }) =>
      writtenAt > Math.max(since, lease?.createdAt ?? 0) + 1000 &&
      !context.passed(writtenAt + Math.min(pause, LONGEST_RENEWAL_MS)),
  );
}

export const departures = memoized(({ graph }) => graph.departedWorkloads().sort((a, b) => b.at - a.at));

export const electionOf = memoized((context, uid): Election | undefined => {
  const lease = context.graph.object(uid);
  const facts = factsOf(lease, 'lease');
  if (!lease || !facts) return undefined;
  const host = hostOf(lease);
  const renewedAt = facts.renewedAt ?? lease.createdAt;
  const durationMs = (facts.durationSeconds ?? DEFAULT_DURATION_SECONDS) * 1000;
  const departure = departures(context).find(
    ({ object, at: leftAt }) =>
      leftAt >= renewedAt &&
      !context.graph.named(POD, object.namespace, host) &&
      workloadNamesOf(host).includes(object.name) &&
      (object.namespace === lease.namespace || context.before?.graph.object(object.uid)),
  );
  const endsAt = Math.min(renewedAt + durationMs, departure?.at ?? Infinity);
  const isHeld =
    host !== '' &&
    (!context.passed(endsAt) || (!departure && isStillWritten(context, lease, endsAt, durationMs)));
  return {
    lease: refOf(lease),
    managers: lease.managers.map(({ name }) => name).filter((name) => !isTool(name)),
    host,
    durationMs,
    lapsedAt: isHeld ? undefined : host === '' ? renewedAt : endsAt,
    settledAt: isHeld ? undefined : Math.max(renewedAt - RECENTLY_MS, lease.createdAt),
    touchedAt: isHeld ? undefined : Math.max(renewedAt, lease.createdAt),
  };
});

export function reportOn({ lease, host, lapsedAt }: Election): Evidence {
  if (lapsedAt === undefined) return say`${lease} is held.`;
  return at(lapsedAt, host === '' ? say`${lease} was released.` : say`${lease} is no longer renewed.`);
}

/** In one namespace or, without one, in all. A renewal leaves the list as it was. */
export const leasesIn = memoized(({ graph }, namespace): Ref[] =>
  graph.indexed('leaderLeases', namespace).sort(compareRefs).map(refOf),
);

/** The UIDs of the workloads, or the Pod, that the holder's name points to. One beside the Lease is the likelier. */
export const holdersOf = memoized((context, uid): string[] => {
  const { graph } = context;
  const { lease, host = '' } = electionOf(context, uid) ?? {};
  if (!lease || host === '') return [];
  const named = workloadNamesOf(host).flatMap((name) =>
    graph.indexed('workloadNames', name).sort(compareRefs),
  );
  const beside =
    named.find(({ namespace }) => namespace === lease.namespace) ?? graph.named(POD, lease.namespace, host);
  return (beside ? [beside] : named.filter(({ name }) => name === stemOf(host))).map((holder) => holder.uid);
});

export const leasesHeldBy = memoized(({ graph }, name): string[] =>
  graph
    .indexed('leaseHolders', name)
    .sort(compareRefs)
    .map(({ uid }) => uid),
);

/** The Leases that the account's Roles name. */
export function leasesNamedFor(context: Context, account: string): ObjectRecord[] {
  return grantsTo(context, account).flatMap(({ binding: { namespace = account.split('/')[0] }, rules }) =>
    rules
      .flatMap(({ resources, resourceNames = [] }) => (resources.includes('leases') ? resourceNames : []))
      .flatMap((name) => context.graph.named(LEASE, namespace, name) ?? []),
  );
}

/** A released Lease names no holder. It is the workload's whose name it has or, while that is stopped, whose program wrote it. */
function releasedBy(
  context: Context,
  { object, state, programs, account = '' }: Omit<Controller, 'elections'>,
): Election[] {
  const electionsOf = (leases: Ref[]): Election[] =>
    leases.flatMap(({ uid }) => electionOf(context, uid) ?? []).filter(({ host }) => host === '');
  const words = tellingWordsOf(object.name).join();
  const isStopped = state !== 'running';
  const beside = electionsOf(leasesIn(context, object.namespace)).filter(
    ({ lease, managers }) =>
      (words !== '' && tellingWordsOf(lease.name).join() === words) ||
      (isStopped && managers.some((manager) => manager === object.name || programs.includes(manager))),
  );
  return [...beside, ...(isStopped ? electionsOf(leasesNamedFor(context, account)) : [])];
}

export function electionsOf(context: Context, workload: Omit<Controller, 'elections'>): Election[] {
  const held = leasesHeldBy(context, workload.object.name)
    .filter((uid) => holdersOf(context, uid).includes(workload.object.uid))
    .flatMap((uid) => electionOf(context, uid) ?? []);
  return [...new Set([...held, ...releasedBy(context, workload)])];
}
