// Emptying a namespace: `deleteAllContent` in pkg/controller/namespace/deletion.
import { type Context, memoized } from '@/lib/graph/context';
import { unseenKinds } from '@/lib/graph/coverage';
import { factsOf } from '@/lib/model/objects/facts';
import { NAMESPACE_CONTENTS } from '@/lib/model/objects/finalizers';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { API_SERVICE, NAMESPACE, POD } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord, type Terminating } from '@/lib/model/objects/record';
import { compareRefs, compareText } from '@/lib/model/objects/ref';
import { code, counted, quote, say } from '@/lib/model/text/sentence';
import { causeOf, deleteFix } from '@/lib/rules/cause';
import { isQuiet } from '@/lib/rules/collector/progress';
import { awaitsKubelet } from '@/lib/rules/nodes/kubelet';
import { admissionOf, webhooksBlamedBy } from '@/lib/rules/requests/admission';
import { backendOf, describeBackend, isDead } from '@/lib/rules/requests/backends';
import { deadConversion, kindsFailingConversion } from '@/lib/rules/requests/conversion';
import type { Client, Guard } from '@/lib/rules/rule';
import { inProgress, onCause, onObject, unseen, type Wait } from '@/lib/rules/wait';
import { conditionMessage, reportedBy } from './namespace-reports';

/** The minor version from which the feature gate OrderedNamespaceDeletion is on by default. */
const PODS_FIRST_FROM = 33;

/** While discovery is incomplete no namespace can be proved empty, whatever it holds. */
function discoveryFailures(context: Context, namespace: ObjectRecord): Cause[] {
  const message = conditionMessage(namespace, 'NamespaceDeletionDiscoveryFailure');
  return context.graph
    .ofKind(API_SERVICE)
    .sort(compareRefs)
    .flatMap((apiService) => {
      const { available, service } = factsOf(apiService, 'api-service') ?? {};
      const [version = '', ...group] = apiService.name.split('.');
      const isBlamed = message.includes(` ${group.join('.')}/${version}:`);
      const isDown = available?.status === 'False' || isBlamed;
      // Its condition has had no time to follow what a forecast did to its backend.
      if (!service || !(isDown || context.before)) return [];
      const backend = backendOf(context, service);
      if (!isDown && (!isDead(backend) || backend === backendOf(context.before ?? context, service)))
        return [];
      const why = isDead(backend) ? describeBackend(backend, service, apiService) : 'its discovery fails';
      return causeOf(
        'api-service',
        apiService,
        say`${apiService} is unavailable, as ${why}. Until it answers, no namespace can be proved empty.`,
        {
          permanent: backend === 'missing',
          advice: say`Restore its backend or, if that was uninstalled, delete the APIService. A namespace that nothing else holds up then finishes by itself.`,
          fixes: [deleteFix(apiService)],
        },
      );
    });
}

/** The name of a Namespace whose contents are being deleted gives the moment when that began. */
export const emptyingSince = memoized(({ graph }, name): number | undefined => {
  const namespace = graph.named(NAMESPACE, undefined, name);
  return factsOf(namespace, 'namespace')?.specFinalizers.includes(NAMESPACE_CONTENTS)
    ? namespace?.deletedAt
    : undefined;
});

function refusalsOf(context: Context, record: ObjectRecord, since: number): Cause[] {
  return awaitsKubelet(record) ? [] : admissionOf(context, record, 'DELETE', since).refusals;
}

/** Nothing if the version is not known. */
export function deletesPodsFirst({ graph }: Context): boolean | undefined {
  const [, minor] = graph.discovery().version?.split('.').map(Number) ?? [];
  return minor === undefined ? undefined : minor >= PODS_FIRST_FROM;
}

/** The Pods that keep the rest waiting. If deleting them fails, the controller takes none to remain. */
function podsGoingFirst(context: Context, { name, deletedAt = Infinity }: ObjectRecord): ObjectRecord[] {
  const pods = deletesPodsFirst(context) === false ? [] : context.graph.ofKind(POD, name);
  return pods.some((pod) => refusalsOf(context, pod, deletedAt).length > 0) ? [] : pods;
}

/** A DELETE of a collection goes by name, and each of its workers stops at the first object that is refused. */
function deleteCollection(client: Client, records: ObjectRecord[], since: number): void {
  const [refused] = records
    .filter((record) => refusalsOf(client.context, record, since).length > 0)
    .sort((a, b) => compareText(a.name, b.name));
  for (const record of records) {
    const isBehind =
      refused && record.name > refused.name && refusalsOf(client.context, record, since).length === 0;
    // The explicit policy strips `foregroundDeletion` and `orphan` from what is terminating already.
    if (!isBehind || client.maybe())
      client.later(record, (current) => client.delete(current, { propagation: 'Background' }));
  }
}

function idleWaits(context: Context, namespace: ObjectRecord, untouched: ObjectRecord[]): Wait[] {
  const left =
    untouched.length > 0
      ? `still holds ${counted(untouched.length, 'object')}`
      : 'holds nothing that can be seen';
  const emptying = inProgress(namespace, say`${namespace} ${left}; Kubernetes is emptying it.`);
  const isOverdue = isQuiet(context, namespace.uid);
  if (!isOverdue && !context.isUndated) return [emptying];
  const reports = reportedBy(context, namespace);
  if (reports.length > 0) return reports.map(onCause);
  const gaps = unseenKinds(context.graph, namespace.name);
  // Whatever is untouched may be waiting for a Pod to go first.
  if (gaps.length > 0 && (untouched.length === 0 || gaps.includes(POD)))
    return [unseen(context, namespace, gaps)];
  if (!isOverdue) return [emptying];
  const report = factsOf(namespace, 'namespace')?.conditions.find(({ message }) => message)?.message;
  const reported = causeOf(
    'namespace-controller',
    namespace,
    say`${namespace} ${left}, and the namespace controller ${report ? say`reports ${quote(report, namespace)}` : 'has not gone on.'}`,
    {
      advice: say`It retries with growing pauses. If nothing moves, read the log of kube-controller-manager. Forcing ${code('/finalize')} would strand whatever is left.`,
    },
  );
  return [onCause(reported)];
}

/** Conditions are believed only when they report a failure. */
function obstacles(context: Context, namespace: Terminating): Cause[] {
  const failure = conditionMessage(namespace, 'NamespaceDeletionContentFailure');
  const refusals = awaited(context, namespace)
    .filter((record) => !isTerminating(record))
    .flatMap((record) => refusalsOf(context, record, namespace.deletedAt))
    .sort((a, b) => compareText(a.summary, b.summary));
  return [
    ...discoveryFailures(context, namespace),
    ...kindsFailingConversion(failure).flatMap((groupKind) => deadConversion(context, groupKind, true)),
    ...webhooksBlamedBy(context, failure),
    ...new Map(refusals.map((cause) => [cause.key, cause])).values(),
  ];
}

function awaited(context: Context, namespace: ObjectRecord): ObjectRecord[] {
  const pods = podsGoingFirst(context, namespace);
  return pods.length > 0 ? pods : context.graph.inNamespace(namespace.name);
}

export const namespaceContents: Guard = {
  handles: (_, finalizer) => finalizer === NAMESPACE_CONTENTS,
  applies: (holder, finalizer) => factsOf(holder, 'namespace')?.specFinalizers.includes(finalizer) ?? false,
  awaitedKinds: [],
  subresource: 'finalize',
  awaited,
  obstacles,

  work(client, namespace) {
    const { graph } = client.context;
    const pods = podsGoingFirst(client.context, namespace);
    const isOrderUnknown = pods.length > 0 && graph.discovery().version === undefined;
    if (isOrderUnknown)
      client.assume(
        say`The version of Kubernetes is not known. Only from 1.33 does a namespace keep its other contents while a Pod remains.`,
      );
    const due =
      pods.length > 0 && !(isOrderUnknown && client.maybe()) ? pods : graph.inNamespace(namespace.name);
    for (const records of Map.groupBy(due, ({ groupKind }) => groupKind).values())
      deleteCollection(client, records, namespace.deletedAt);
  },

  explain(context, namespace, contents) {
    // What is terminating behind the Pods will hold it up as well.
    const terminating = context.graph.inNamespace(namespace.name).filter(isTerminating).sort(compareRefs);
    return terminating.length > 0 ? terminating.map(onObject) : idleWaits(context, namespace, contents);
  },
};
