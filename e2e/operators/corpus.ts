import { readdirSync, readFileSync } from 'node:fs';
import type { Fields, Manifest } from '../cluster/objects';
import { ANY_SCHEMA, RBAC } from '../cluster/stage';

export const TAG = 'corpus.invalid/workload';
export type State = 'A' | 'B' | 'C' | 'D' | 'E';

interface Named {
  namespace?: string;
  name: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

/** One object of an install, in the short form that `corpus/README.md` describes. */
export interface Fact extends Named {
  kind: string;
  survives?: boolean;
  defines?: string;
  scope?: string;
  version?: string;
  aggregates?: Fields[];
  rules?: string[][];
  role?: string;
  subjects?: string[];
  containers?: { name: string; image: string }[];
  account?: string;
  replicas?: number;
  podLabels?: Record<string, string>;
  owner?: { apiVersion: string; kind: string; name: string };
}

export interface LeaseFact extends Named {
  workload: string;
  manager: string;
  holder?: string;
  seconds: number;
  releases?: boolean;
}

export interface Held extends Omit<Named, 'name'> {
  apiVersion: string;
  kind: string;
  finalizer: string;
  manager: string;
  statusManager?: string;
  /** `namespace/name` of the workload that removes the finalizer. */
  controller: string;
  wave?: number;
  truth?: Partial<Record<State, string>>;
  spec?: Fields;
}

export interface Install {
  name: string;
  wave: number;
  objects: Fact[];
  leases: LeaseFact[];
  cases: Held[];
}

const FOLDER = new URL('corpus/', import.meta.url);
const API: Record<string, string> = {
  ServiceAccount: 'v1',
  Pod: 'v1',
  CSIDriver: 'storage.k8s.io/v1',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1',
};

export function loadCorpus(): Install[] {
  return readdirSync(FOLDER)
    .filter((file) => file.endsWith('.json'))
    .sort()
    .map((file) => ({ name: file.slice(0, -5), ...JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8')) }));
}

export const keyOf = ({ namespace = '', name }: Named) => `${namespace}/${name}`;
export const tagOf = (fact: Named) =>
  keyOf(fact)
    .replace('/', '.')
    .slice(-63)
    .replace(/^[.-]+/, '');

export function workloadsOf(installs: Install[]): Fact[] {
  return installs
    .flatMap(({ objects }) => objects)
    .filter(({ containers, replicas }) => containers && replicas !== 0);
}

export function headOf(
  apiVersion: string,
  kind: string,
  { namespace, name, labels, annotations }: Named,
): Manifest {
  return { apiVersion, kind, metadata: { namespace, name, labels, annotations } };
}

function definitionOf({ name, scope, defines, version }: Fact): Fields {
  const [plural, ...group] = name.split('.');
  const served = {
    name: version,
    served: true,
    storage: true,
    subresources: { status: {} },
    schema: ANY_SCHEMA,
  };
  return {
    metadata: { name, annotations: { 'api-approved.kubernetes.io': 'unapproved, for tests' } },
    spec: { group: group.join('.'), scope, names: { kind: defines, plural }, versions: [served] },
  };
}

function bindingOf({ role = '', subjects = [] }: Fact): Fields {
  const subjectOf = ([kind, first, second]: string[]) =>
    second ? { kind, namespace: first, name: second } : { kind, name: first };
  const [kind, ...name] = role.split('/');
  return {
    roleRef: { apiGroup: RBAC, kind, name: name.join('/') },
    subjects: subjects.map((one) => subjectOf(one.split('/'))),
  };
}

function workloadOf(fact: Fact, head: Manifest, wanted: number): Fields {
  const { kind, account, containers, podLabels, replicas = wanted } = fact;
  const tag = { [TAG]: tagOf(fact) };
  const pod = { serviceAccountName: account, containers, tolerations: [{ operator: 'Exists' }] };
  if (kind === 'Pod')
    return { metadata: { ...head.metadata, labels: { ...fact.labels, ...tag } }, spec: pod };
  const nowhere = kind === 'DaemonSet' && replicas === 0 ? { nodeSelector: { [TAG]: 'nowhere' } } : {};
  const template = { metadata: { labels: { ...podLabels, ...tag } }, spec: { ...pod, ...nowhere } };
  return {
    spec: { selector: { matchLabels: tag }, template, replicas: kind === 'DaemonSet' ? undefined : replicas },
  };
}

export function manifestOf(fact: Fact, replicas = 1): Manifest {
  const head = headOf(
    API[fact.kind] ?? (fact.kind.includes('Role') ? `${RBAC}/v1` : 'apps/v1'),
    fact.kind,
    fact,
  );
  const rules = fact.rules?.map((rule) => {
    const [apiGroups, resources, verbs, resourceNames] = rule.map((words) => words.split(','));
    return { apiGroups, resources, verbs, resourceNames };
  });
  if (fact.defines) return { ...head, ...definitionOf(fact) };
  if (fact.aggregates) return { ...head, aggregationRule: { clusterRoleSelectors: fact.aggregates } };
  if (fact.role) return { ...head, ...bindingOf(fact) };
  return { ...head, ...(fact.containers ? workloadOf(fact, head, replicas) : { rules }) };
}
