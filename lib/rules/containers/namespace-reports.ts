// What a Namespace's conditions name: `ProcessContentTotals` and `makeDeleteContentCondition` in
// pkg/controller/namespace/deletion. They are all that there is to go by where its contents cannot be seen.
import type { Context } from '@/lib/graph/context';
import { unseenKinds } from '@/lib/graph/coverage';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { factsOf } from '@/lib/model/objects/facts';
import { API_SERVICE, definitionNameOf } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { code, listed, quote, say } from '@/lib/model/text/sentence';
import { causeOf } from '@/lib/rules/cause';

const SHOWN = 5;

export function conditionMessage(namespace: ObjectRecord, type: string): string {
  return (
    factsOf(namespace, 'namespace')?.conditions.find((condition) => condition.type === type)?.message ?? ''
  );
}

/** Of "…: pods. has 2 resource instances, queues.example.com has 1 resource instances". */
function countsIn(namespace: ObjectRecord, type: string): { name: string; count: string }[] {
  const matches = conditionMessage(namespace, type).matchAll(
    / (\S+?)\.? (?:has|in) (\d+) resource instances/g,
  );
  return [...matches].map(([, name = '', count = '']) => ({ name, count }));
}

function remainingContents({ graph }: Context, namespace: ObjectRecord): Cause[] {
  const isUnseen = ({ name }: { name: string }): boolean => {
    const info = graph.kinds().find((kind) => definitionNameOf(kind).replace(/\.$/, '') === name);
    return info ? !graph.isLive(info.groupKind, namespace.name) : !graph.discovery().complete;
  };
  const resources = countsIn(namespace, 'NamespaceContentRemaining').filter(isUnseen);
  if (resources.length === 0) return [];
  const finalizers = countsIn(namespace, 'NamespaceFinalizersRemaining').map(({ name }) => name);
  const contents = resources.map(({ name, count }) => say`${count} of ${code(name, namespace)}`);
  const names = finalizers.map((name) => code(name, namespace));
  const held = names.length > 0 ? say`, held by ${listed(names, SHOWN)}` : '';
  const command = `kubectl get ${resources.map(({ name }) => name).join(',')} -n ${namespace.name} -o yaml`;
  return [
    causeOf(
      'unseen',
      namespace,
      say`${namespace} reports that it still holds ${listed(contents, SHOWN)}${held}. That cannot be seen from here.`,
      {
        finalizer: finalizers[0],
        advice: say`Look at what is left, with ${code(command, namespace)}. Forcing ${code('/finalize')} would strand it.`,
      },
    ),
  ];
}

function failedDiscovery({ graph }: Context, namespace: ObjectRecord): Cause[] {
  const message = conditionMessage(namespace, 'NamespaceDeletionDiscoveryFailure');
  if (!message || graph.isLive(API_SERVICE) || graph.ofKind(API_SERVICE).length > 0) return [];
  const summary = say`${namespace} reports ${quote(message, namespace)}. Until that API answers, no namespace can be proved empty.`;
  const advice = say`Find the one that is not available with ${code('kubectl get apiservices')}. Restore its backend or, if that was uninstalled, delete the APIService.`;
  return [causeOf('api-service', namespace, summary, { advice })];
}

function failedDeletion({ graph }: Context, namespace: ObjectRecord): Cause[] {
  const message = conditionMessage(namespace, 'NamespaceDeletionContentFailure');
  if (!message || unseenKinds(graph, namespace.name).length === 0) return [];
  const summary = say`${namespace} reports ${quote(message, namespace)}, and not all that it holds can be seen from here.`;
  const advice = say`Put right what that error names. Forcing ${code('/finalize')} would strand whatever is left.`;
  return [causeOf('unseen', namespace, summary, { shared: `${namespace.uid}/failure`, advice })];
}

/** What a Namespace says that it waits for, where that cannot be seen. */
export function reportedBy(context: Context, namespace: ObjectRecord): Cause[] {
  return [failedDiscovery, failedDeletion, remainingContents].flatMap((read) => read(context, namespace));
}
