import { causeOf, deleteFix } from '@/lib/diagnosis/cause';
import { type Context, memoized } from '@/lib/graph/context';
import { unseenKinds } from '@/lib/graph/coverage';
import { factsOf } from '@/lib/model/facts';
import { NAMESPACE_CONTENTS } from '@/lib/model/finalizers';
import type { Cause } from '@/lib/model/finding';
import { API_SERVICE, NAMESPACE, POD } from '@/lib/model/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import { compareRefs } from '@/lib/model/ref';
import { code, counted, quote, say } from '@/lib/model/sentence';
import { admissionOf, finalizeRefusals, webhooksBlamedBy } from './admission';
import { backendOf, describeBackend, isDead } from './backends';
import { isQuiet } from './collector';
import { deadConversion, kindsFailingConversion } from './conversion';
import { inProgress, onCause, onObject, unseen, type Wait } from './wait';

function conditionMessage(namespace: ObjectRecord, type: string): string {
  return (
    factsOf(namespace, 'namespace')?.conditions.find((condition) => condition.type === type)?.message ?? ''
  );
}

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
      if (!service || (available?.status !== 'False' && !isBlamed)) return [];
      const backend = backendOf(context, service);
      const why = isDead(backend) ? describeBackend(backend, service, apiService) : 'its discovery fails';
      return causeOf(
        'api-service',
        apiService,
        say`${apiService} is unavailable, as ${why}. Until it answers, no namespace can be proved empty.`,
        {
          permanent: backend === 'missing',
          advice: say`Restore its backend or, if that was uninstalled, delete the APIService. The namespaces then finish by themselves.`,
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

/** Kubernetes deletes a namespace's Pods first, and touches nothing else while one remains. */
export function dueContentsOf({ graph }: Context, namespace: ObjectRecord): ObjectRecord[] {
  const contents = graph.inNamespace(namespace.name).sort(compareRefs);
  const hasPods = contents.some(({ groupKind }) => groupKind === POD);
  return hasPods ? contents.filter((record) => record.groupKind === POD || isTerminating(record)) : contents;
}

/** Conditions are believed only when they report a failure; the contents are counted here. */
export function namespaceWaits(context: Context, namespace: ObjectRecord & { deletedAt: number }): Wait[] {
  const contents = dueContentsOf(context, namespace);
  const failure = conditionMessage(namespace, 'NamespaceDeletionContentFailure');
  const untouched = contents.filter((record) => !isTerminating(record));
  const refusals = untouched.flatMap(
    (record) => admissionOf(context, record, 'DELETE', namespace.deletedAt).refusals,
  );
  const causes = [
    ...discoveryFailures(context, namespace),
    ...kindsFailingConversion(failure).flatMap((groupKind) => deadConversion(context, groupKind, true)),
    ...webhooksBlamedBy(context, failure),
    ...finalizeRefusals(context, namespace),
    ...new Map(refusals.map((cause) => [cause.key, cause])).values(),
  ];
  const waits = [...causes.map(onCause), ...contents.filter(isTerminating).map(onObject)];
  if (waits.length > 0) return waits;

  const left =
    untouched.length > 0
      ? `still holds ${counted(untouched.length, 'object')}`
      : 'holds nothing that can be seen';
  if (!isQuiet(context, namespace.uid))
    return [inProgress(namespace, say`${namespace} ${left}; Kubernetes is emptying it.`)];
  const report = factsOf(namespace, 'namespace')?.conditions.find(({ message }) => message)?.message;
  const gaps = unseenKinds(context.graph, namespace.name);
  const reported = causeOf(
    'namespace-controller',
    namespace,
    say`${namespace} ${left}, and the namespace controller ${report ? say`reports ${quote(report, namespace)}` : 'has not gone on.'}`,
    {
      advice: say`It retries with growing pauses. If nothing moves, read the log of kube-controller-manager. Forcing ${code('/finalize')} would strand whatever is left.`,
    },
  );
  if (gaps.length === 0 || untouched.length > 0) return [onCause(reported)];
  return [unseen(namespace, gaps), ...(report ? [onCause(reported)] : [])];
}

/** No owner reference links a CRD to its instances. */
export function instanceWaits(context: Context, crd: ObjectRecord): Wait[] {
  const facts = factsOf(crd, 'crd');
  const groupKind = `${facts?.kind ?? ''}.${facts?.group ?? ''}`;
  const instances = context.graph.ofKind(groupKind).sort(compareRefs);
  const report = facts?.conditions.find(({ type }) => type === 'Terminating')?.message ?? '';
  const waits = [
    ...deadConversion(context, groupKind, kindsFailingConversion(report).length > 0).map(onCause),
    ...instances.filter(isTerminating).map(onObject),
  ];
  if (waits.length > 0) return waits;
  if (!isQuiet(context, crd.uid)) return [inProgress(crd, say`${crd} is having its instances deleted.`)];
  return context.graph.isLive(groupKind) ? [] : [unseen(crd, [groupKind])];
}
