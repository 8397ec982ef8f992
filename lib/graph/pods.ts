import { factsOf, type PodFacts } from '@/lib/model/objects/facts';
import { POD } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { entries, memoized } from './context';

export interface DescribedPod {
  pod: ObjectRecord;
  facts: PodFacts;
}

/** Nothing until the facts have been fetched. A dump's records carry their own. */
export const podFactsOf = memoized((context, uid): PodFacts | undefined => {
  const pod = context.graph.object(uid);
  if (pod?.namespace === undefined) return undefined;
  const facts =
    pod.facts ?? context.graph.facts({ type: 'facts', groupKind: POD, namespace: pod.namespace })?.get(uid);
  return factsOf({ facts }, 'pod');
});

/** Every Pod of a namespace, or nothing if any of them is not fully seen. */
export const podsIn = memoized((context, namespace): DescribedPod[] | undefined => {
  const { graph } = context;
  if (!graph.isLive(POD, namespace)) return undefined;
  const pods = graph.ofKind(POD, namespace).sort(compareRefs);
  const fetched = pods.some((pod) => !pod.facts)
    ? graph.facts({ type: 'facts', groupKind: POD, namespace })
    : undefined;
  const described = pods.flatMap((pod) => {
    const facts = factsOf({ facts: pod.facts ?? fetched?.get(pod.uid) }, 'pod');
    return facts ? [{ pod, facts }] : [];
  });
  return described.length === pods.length ? described : undefined;
});

export const areAllPodsSeen = memoized(
  (context, namespace): boolean => podsIn(context, namespace) !== undefined,
);

/** The UIDs of a namespace's Pods by their ServiceAccount. None unless all its Pods are seen. */
export const podsRunningAs = entries((context, namespace) => {
  const byAccount = Map.groupBy(podsIn(context, namespace) ?? [], ({ facts }) => facts.serviceAccount);
  return new Map(Array.from(byAccount, ([account, pods]) => [account, pods.map(({ pod }) => pod.uid)]));
});
