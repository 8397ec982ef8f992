import { kindsInResourceLists } from '@/lib/kube/watch/discovery';
import { fields, items, type Json, text, texts } from '@/lib/kube/connect/json';
import { API_SERVICE, type Discovery, type KindInfo } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { groupOf } from '@/lib/model/objects/ref';
import { BUILT_IN_KINDS, guessedKind } from './built-in-kinds';

/** Built-in groups that store nothing. */
const REVIEW_GROUPS = ['authentication.k8s.io', 'authorization.k8s.io', 'events.k8s.io', 'metrics.k8s.io'];

/** The kind that a CustomResourceDefinition serves. */
export function definedKind(crd: Json): KindInfo | undefined {
  const { group, names, scope, versions, version } = fields(crd.spec);
  const { kind, plural, shortNames } = fields(names);
  const served = Array.isArray(versions)
    ? items(versions).flatMap((entry) => (entry.served === false ? [] : [entry.name]))
    : [version];
  const apiVersions = texts(served).map((name) => `${text(group) ?? ''}/${name}`);
  if (!apiVersions[0] || typeof kind !== 'string') return undefined;
  const guess = guessedKind(apiVersions[0], kind, scope !== 'Cluster');
  return { ...guess, apiVersions, plural: text(plural) ?? guess.plural, shortNames: texts(shortNames) };
}

/** There is an APIService for every version that is served, named `v1.apps`, or `v1.` for the core group. */
function servedVersions(records: readonly ObjectRecord[]): string[] {
  return records
    .filter(({ groupKind }) => groupKind === API_SERVICE)
    .map(({ name }) => name.replace(/^([^.]+)\.(.*)$/, '$2/$1').replace(/^\//, ''));
}

function builtInKindsIn(versions: string[]): KindInfo[] {
  return BUILT_IN_KINDS.flatMap((info) => {
    const apiVersions = versions.filter((version) => groupOf(version) === groupOf(info.apiVersion));
    return apiVersions.length > 0 ? { ...info, apiVersions } : [];
  });
}

interface Found {
  records: readonly ObjectRecord[];
  definedKinds: readonly KindInfo[];
  resourceLists: readonly Json[];
  /** All APIServices and all CustomResourceDefinitions are in the dump, so together they tell what is served. */
  hasRegistry: boolean;
}

/** What the cluster served, as far as a dump shows it. */
export function discoveryOf({ records, definedKinds, resourceLists, hasRegistry }: Found): Discovery {
  const discovered = kindsInResourceLists(resourceLists);
  const hasDiscovery = discovered.some(({ groupKind }) => groupKind === 'Namespace');
  const versions = servedVersions(records);
  const isRegistered = !hasDiscovery && hasRegistry && versions.includes('v1');
  const assumed = hasDiscovery ? [] : isRegistered ? builtInKindsIn(versions) : BUILT_IN_KINDS;
  const kinds = new Map([...assumed, ...definedKinds, ...discovered].map((info) => [info.groupKind, info]));

  // An object is proof that its own version was served, and that its kind can be listed.
  for (const { groupKind, apiVersion, kind, namespace } of records) {
    const known = kinds.get(groupKind) ?? guessedKind(apiVersion, kind, namespace !== undefined);
    const apiVersions = [...new Set([apiVersion, ...known.apiVersions])];
    kinds.set(groupKind, { ...known, apiVersion, apiVersions, watched: true });
  }

  const knownGroups = new Set([
    ...REVIEW_GROUPS,
    ...[...assumed, ...definedKinds].map((info) => groupOf(info.apiVersion)),
  ]);
  const broken = (isRegistered ? versions : [])
    .filter((apiVersion) => !knownGroups.has(groupOf(apiVersion)))
    .map((apiVersion) => ({ apiVersion, message: 'The dump does not say which kinds this API group has.' }));
  return { kinds: [...kinds.values()], broken, complete: hasDiscovery || isRegistered };
}
