import type { IndexName } from './index-keys';

/** Names for the parts of the graph. A read depends on topics, and a write announces those that it touches. */
export const topic = {
  object: (uid: string): string => `object|${uid}`,
  named: (groupKind: string, namespace: string | undefined, name: string): string =>
    `named|${groupKind}|${namespace ?? ''}|${name}`,
  kind: (groupKind: string, namespace?: string): string => `kind|${groupKind}|${namespace ?? '*'}`,
  namespace: (namespace: string): string => `namespace|${namespace}`,
  index: (index: IndexName, key: string): string => `${index}|${key}`,
  indexKeys: (index: IndexName): string => `keys|${index}`,
  coverage: (groupKind: string): string => `coverage|${groupKind}`,
  history: (uid: string): string => `history|${uid}`,
  deletionProgress: (uid: string): string => `deletionProgress|${uid}`,
  removals: (finalizer: string): string => `removals|${finalizer}`,
  acquaintance: (key: string): string => `acquaintance|${key}`,
  departure: (key: string): string => `departure|${key}`,
  acquaintances: 'acquaintances',
  occupiedNamespaces: 'occupied-namespaces',
  discovery: 'discovery',
  recurrences: 'recurrences',
  contested: 'contested',
  departedWorkloads: 'departed-workloads',
};

export type Announce = (topic: string) => void;
