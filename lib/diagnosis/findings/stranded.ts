import { hasSettled, memoized } from '@/lib/graph/context';
import { isNamespaceGone, namespaceGoneCause } from '@/lib/rules/requests/refusals';
import { code, say } from '@/lib/model/text/sentence';
import { type Draft, draftsByKey } from './draft';

export const strandedObjects = memoized((context): Draft[] => {
  const { graph } = context;
  const stranded = graph
    .occupiedNamespaces()
    .filter((namespace) => isNamespaceGone(context, namespace))
    .flatMap((namespace) => graph.inNamespace(namespace))
    .filter((record) => graph.isLive(record.groupKind, record.namespace) && hasSettled(context, record.uid));
  return draftsByKey(stranded.map(namespaceGoneCause), ({ object }) => ({
    type: 'stranded',
    severity: 'warning',
    brief: say`Left behind in ${code(object.namespace ?? '', object)}, a namespace that no longer exists`,
  }));
});
