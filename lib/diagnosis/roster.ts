// The controllers of a cluster: whoever removes a finalizer, reconciles a custom kind, or answers the API server.
import { best } from '@/lib/controllers/best';
import { type Controller, keyOf } from '@/lib/controllers/controller';
import { reportOn } from '@/lib/controllers/elections';
import { fronts } from '@/lib/controllers/fronts';
import { installedAs } from '@/lib/controllers/installed';
import { judgeGroup } from '@/lib/controllers/judge';
import { isTelling, isTool } from '@/lib/controllers/managers';
import { NAMED, namedness } from '@/lib/controllers/naming';
import { FIT, rightsOver } from '@/lib/controllers/rights';
import { signatureOf } from '@/lib/controllers/signature';
import { uninstalledControllers } from '@/lib/controllers/uninstalled';
import { type Context, memoized } from '@/lib/graph/context';
import { isTopWorkload } from '@/lib/graph/controller-keys';
import { type HolderGroup, holderGroupFrom } from '@/lib/graph/holder-groups';
import { compareVerdicts, type Evidence, type Verdict } from '@/lib/model/controllers/verdict';
import { definedKindOf } from '@/lib/model/objects/facts';
import { CRD, DAEMON_SET, DEPLOYMENT, SERVICE, STATEFUL_SET } from '@/lib/model/objects/kinds';
import { compareRefs, type GroupKind, type Ref } from '@/lib/model/objects/ref';
import { allServed } from '@/lib/rules/requests/served';

export { keyOf };

/** What a controller does besides removing finalizers, and how it stands by that. */
export interface Post {
  object: Ref;
  verdict: Verdict;
  evidence: Evidence[];
  /** The custom kinds that it reconciles. */
  kinds: GroupKind[];
  /** The webhook configurations, APIServices and CRDs for which the API server calls it. */
  callers: Ref[];
  /** Those that it removed, if it has gone. */
  finalizers: string[];
}

const IDLE = { kinds: [], callers: [], finalizers: [] };

/** Without a finalizer nothing says which of its Leases it needs, so a lapsed one leaves the verdict open. */
function postOf({ object, state, evidence, elections }: Controller): Post {
  const isLeaderless = elections.length > 0 && elections.every(({ lapsedAt }) => lapsedAt !== undefined);
  const verdict = state === 'down' ? 'down' : state === 'running' && !isLeaderless ? 'alive' : 'unknown';
  return { ...IDLE, object, verdict, evidence: [...evidence, ...elections.slice(0, 1).map(reportOn)] };
}

/** The controllers that remove each kind's own finalizer, the worst verdict first. */
function ownersByFinalizer(context: Context): Map<string | undefined, Post[]> {
  const posts = context.graph
    .indexKeys('holders')
    .sort()
    .map(holderGroupFrom)
    .filter((group) => signatureOf(context, group).isOwn)
    .flatMap((group): Post[] => {
      const { controller, basis, verdict, evidence } = judgeGroup(context, group);
      return controller && basis !== 'target-gone'
        ? [{ ...IDLE, object: controller.object, verdict, evidence, kinds: [group.groupKind] }]
        : [];
    });
  return Map.groupBy(
    posts.sort((a, b) => compareVerdicts(a.verdict, b.verdict)),
    ({ kinds }) => kinds[0],
  );
}

/** Keyed by a kind: the installed workloads whose roles fit it best, in the cluster or where its objects are. */
const entitledTo = memoized((context, groupKind): Controller[] => {
  const { graph } = context;
  const places = new Set([undefined, ...graph.ofKind(groupKind).map(({ namespace }) => namespace)]);
  const found = [...places]
    .flatMap((namespace) => rightsOver(context, { groupKind, namespace }))
    .filter(({ fit }) => fit > FIT.anything)
    .flatMap(({ subject, fit }) =>
      graph.indexed('workloadAccounts', subject).map(({ uid }) => ({ uid, fit })),
    );
  const uids = new Set(best(found, ({ fit }) => fit).map(({ uid }) => uid));
  return [...uids].sort().flatMap((uid) => installedAs(context, uid) ?? []);
});

function reconcilers(context: Context): Post[] {
  const byFinalizer = ownersByFinalizer(context);
  return context.graph
    .ofKind(CRD)
    .map(definedKindOf)
    .flatMap(
      (groupKind) =>
        byFinalizer.get(groupKind) ??
        entitledTo(context, groupKind).map((one) => ({ ...postOf(one), kinds: [groupKind] })),
    );
}

/** Keyed `namespace/name` of a Service. */
const backing = memoized((context, key): Controller[] => {
  const { graph } = context;
  const [namespace, name = ''] = key.split('/');
  const service = graph.named(SERVICE, namespace, name);
  return [DEPLOYMENT, STATEFUL_SET, DAEMON_SET]
    .flatMap((groupKind) => (service ? graph.ofKind(groupKind, namespace) : []))
    .filter((workload) => service && isTopWorkload(workload) && fronts(context, service, [workload]))
    .sort(compareRefs)
    .flatMap(({ uid }) => installedAs(context, uid) ?? []);
});

function servers(context: Context): Post[] {
  return [...allServed(context).values()].flat().flatMap(({ object, service }) =>
    backing(context, `${service.namespace}/${service.name}`).map((one) => ({
      ...postOf(one),
      callers: [object],
    })),
  );
}

/** One controller may have several. Where it has a finalizer, the verdict on that says more than these do. */
export const allPosts = memoized((context): Post[] => [
  ...uninstalledControllers(context).map(({ object, evidence, ownKinds, finalizers }): Post => ({
    ...IDLE,
    object,
    verdict: 'dead',
    evidence,
    kinds: ownKinds,
    finalizers,
  })),
  ...servers(context),
  ...reconcilers(context),
]);

/** The field managers that a controller writes as. `isShared`: other programs bear that name too. */
export function fieldManagersOf(
  context: Context,
  object: Ref | undefined,
  groups: readonly HolderGroup[],
): { name: string; isShared: boolean }[] {
  const installed = object && installedAs(context, object.uid);
  const signed = groups.flatMap((group) => {
    const { adders, reporters } = signatureOf(context, group);
    return [...adders, ...reporters].filter((name) =>
      [...group.managers, ...(group.reporters ?? [])].includes(name),
    );
  });
  // Whoever adds a finalizer may be another program.
  const own = installed
    ? [
        ...signed.filter((name) => !isTelling(name) || namedness(installed, name) > NAMED.not),
        ...installed.programs,
        ...installed.elections.flatMap(({ managers }) => managers),
      ]
    : signed;
  return [...new Set([...own, ...(object ? [object.name] : [])])]
    .filter((name) => !isTool(name))
    .map((name) => ({ name, isShared: !isTelling(name) }));
}
