import { type Context, memoized } from '@/lib/graph/context';
import { factsOf } from '@/lib/model/facts';
import { NODE, POD } from '@/lib/model/kinds';
import { bears } from '@/lib/model/names';
import type { ObjectRecord } from '@/lib/model/record';
import { compareRefs, type Ref, refOf } from '@/lib/model/ref';
import { type Part, say } from '@/lib/model/sentence';
import { at, type Presence, workloadPresence } from './presence';

const DEFAULT_DURATION_SECONDS = 15;
const LONGEST_RENEWAL_MS = 60_000;
/** Kubernetes draws the random parts of Pod names from letters that spell no words. */
const GENERATED_POD_NAME = /^(.+?)(-[bcdfghj-np-tv-xz0-9]{6,10})?-[bcdfghj-np-tv-xz0-9]{5}$/;
const DEPLOYED_POD_NAME = /^(.+)-[a-z0-9]{8,10}-[a-z0-9]{5}$/;
/** Not `ip-10-0-1-23` or `build-01`, which are machines. */
const STATEFUL_POD_NAME = /^(?!.*-\d+-\d+$)(.+)-(0|[1-9]\d?)$/;
/** What client-go, the CSI attacher and cert-manager append to the host in a holder's identity. */
const IDENTITY_SUFFIX = /(_|-external-(attacher|cert-manager-controller)).*$/;

export interface LeaseListing {
  lease: Ref;
  /** The workload that its holder's name points to or, if that is no Pod's, the holder's host. Empty once released. */
  holder: string;
}

function hostOf(lease: ObjectRecord): string {
  return (factsOf(lease, 'lease')?.holder ?? '').replace(IDENTITY_SUFFIX, '');
}

/** Leaves out what changes on every renewal, so that a renewal starts no new search. */
export const leaseListings = memoized(({ graph }): LeaseListing[] =>
  graph
    .indexed('leaderLeases')
    .sort(compareRefs)
    .map((lease) => ({ lease: refOf(lease), holder: stemOf(hostOf(lease)) ?? hostOf(lease) })),
);

/** The host, then the host less one and two of its last segments: the names that its workload can have. */
function workloadNamesOf(host: string): string[] {
  const segments = host.split('-');
  return [0, 1, 2].map((cut) => segments.slice(0, segments.length - cut).join('-')).filter(Boolean);
}

/** A Lease need not be in its holder's namespace, but a workload that is there is the likelier. */
function holdersOf({ graph }: Context, lease: ObjectRecord, host: string): ObjectRecord[] {
  const named = workloadNamesOf(host).flatMap((name) =>
    graph.indexed('workloadNames', name).sort(compareRefs),
  );
  const pod = graph.named(POD, lease.namespace, host);
  const beside = named.find((workload) => workload.namespace === lease.namespace) ?? pod;
  if (beside) return [beside];
  const stem = stemOf(host);
  return named.filter((workload) => workload.name === stem);
}

function stemOf(host: string): string | undefined {
  return (DEPLOYED_POD_NAME.exec(host) ?? GENERATED_POD_NAME.exec(host) ?? STATEFUL_POD_NAME.exec(host))?.[1];
}

/** `renewTime` is by the holder's clock, which may be far behind. The time of a write is the API server's. */
function isStillWritten(context: Context, lease: ObjectRecord, since: number, pause: number): boolean {
  return lease.managers.some(
    ({ at: writtenAt = 0 }) =>
      writtenAt > Math.max(since, lease.createdAt) + 1000 &&
      !context.passed(writtenAt + Math.min(pause, LONGEST_RENEWAL_MS)),
  );
}

/** Follows a Lease to the workload that holds it, or to the proof that there is none. */
export const leasePresences = memoized((context, uid): Presence[] => {
  const { graph } = context;
  const lease = graph.object(uid);
  const facts = factsOf(lease, 'lease');
  if (!lease || !facts) return [];
  const host = hostOf(lease);
  const renewedAt = facts.renewedAt ?? lease.createdAt;
  const departure = graph
    .departedWorkloads()
    .filter(({ object, at: leftAt }) => leftAt >= renewedAt && workloadNamesOf(host).includes(object.name))
    .find(({ object }) => object.namespace === lease.namespace || context.before?.graph.object(object.uid));
  const duration = (facts.durationSeconds ?? DEFAULT_DURATION_SECONDS) * 1000;
  const endsAt = Math.min(renewedAt + duration, departure?.at ?? Infinity);
  const isHeld = host !== '' && !context.passed(endsAt);
  const report = isHeld ? say`${lease} is held.` : at(renewedAt, say`${lease} is no longer renewed.`);

  const holders = holdersOf(context, lease, host)
    .flatMap((holder) => workloadPresence(context, holder) ?? [])
    .map((holder): Presence => {
      if (!isHeld || holder.state !== 'down') return { ...holder, evidence: [...holder.evidence, report] };
      // A leader works whether or not its Pod is ready.
      if (!isStillWritten(context, lease, holder.stoppedAt ?? 0, duration)) return holder;
      return {
        ...holder,
        state: 'running',
        evidence: [say`${holder.object} has no ready Pod, but still renews ${lease}.`],
      };
    });
  const known = { object: refOf(lease), names: [lease.name, host] };
  if (isHeld) return holders.length > 0 ? holders : [{ ...known, state: 'running', evidence: [report] }];
  if (holders.some(({ object }) => object.namespace === lease.namespace)) return holders;

  const stem = graph.named(NODE, undefined, host) ? undefined : stemOf(host);
  const lapsed = {
    ...known,
    state: 'gone',
    stoppedAt: endsAt,
    trace:
      context.passed(endsAt + context.stuckAfter) && !isStillWritten(context, lease, 0, context.stuckAfter),
  } as const;
  if (stem !== undefined) {
    const kind = DEPLOYED_POD_NAME.test(host) ? 'Deployment' : 'Workload';
    const object = departure?.object ?? {
      apiVersion: 'apps/v1',
      kind,
      namespace: lease.namespace,
      name: stem,
      uid: '',
    };
    const holder: Part = { text: stem, style: 'code', ref: refOf(lease) };
    const gone = { ...lapsed, object, evidence: [report, say`Its holder's workload, ${holder}, is gone.`] };
    // One of that name in another namespace is its holder or a namesake, which only its rights can tell.
    return [...holders, gone];
  }
  if (host === '' || bears(lease.name, host)) return [{ ...lapsed, evidence: [report] }];
  const elsewhere = say`The last holder of ${lease} was no Pod, so it may run outside the cluster.`;
  return [{ ...lapsed, trace: false, evidence: [report, elsewhere] }];
});
