import pLimit from 'p-limit';
import type { Discovery, KindInfo } from '@/lib/model/objects/kinds';
import { messageOf } from '@/lib/model/errors/problem';
import { groupKindOf } from '@/lib/model/objects/ref';
import type { KubeClient } from '@/lib/kube/connect/client';
import { Refusal } from '@/lib/kube/connect/errors';
import { fields, items, type Json, text, texts } from '@/lib/kube/connect/json';
import { versionPath } from '@/lib/kube/connect/paths';

const ACCEPT = [
  'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList',
  'application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList',
  'application/json',
].join();
const TIMEOUT = 15_000;
const CONCURRENT_GROUPS = 8;
/** Many, short-lived and never owners: they are fetched for one object when asked for. */
const EVENT_KINDS = ['Event', 'Event.events.k8s.io'];

interface Resource {
  plural: string;
  kind: string;
  namespaced: boolean;
  verbs: string[];
  shortNames: string[];
}

/** One version of a group. A group's preferred version comes first. */
interface ServedVersion {
  apiVersion: string;
  resources: Resource[];
  failure?: string;
}

function resourceOf(entry: Json, plural: unknown, kind: unknown, namespaced: boolean): Resource {
  const { verbs, shortNames } = entry;
  return {
    plural: text(plural) ?? '',
    kind: text(kind) ?? '',
    namespaced,
    verbs: texts(verbs),
    shortNames: texts(shortNames),
  };
}

function aggregatedVersions(document: Json): ServedVersion[] {
  return items(document.items).flatMap(({ metadata, versions }) =>
    items(versions).map(({ version, resources, freshness }) => ({
      apiVersion: [text(fields(metadata).name), text(version)].filter(Boolean).join('/'),
      resources: items(resources).map((entry) =>
        resourceOf(entry, entry.resource, fields(entry.responseKind).kind, entry.scope === 'Namespaced'),
      ),
      failure: freshness === 'Stale' ? 'The server behind this API group does not answer.' : undefined,
    })),
  );
}

function legacyVersionNames(document: Json): string[] {
  const ofGroups = items(document.groups).flatMap(({ preferredVersion, versions }) =>
    [fields(preferredVersion), ...items(versions)].flatMap(({ groupVersion }) => text(groupVersion) ?? []),
  );
  return [...new Set([...texts(document.versions), ...ofGroups])];
}

function legacyResources(list: Json): Resource[] {
  return items(list.resources)
    .map((entry) => resourceOf(entry, entry.name, entry.kind, entry.namespaced === true))
    .filter(({ plural }) => !plural.includes('/'));
}

async function readLegacyVersion(
  client: KubeClient,
  apiVersion: string,
  signal?: AbortSignal,
): Promise<ServedVersion> {
  try {
    const document = await client.read({ path: versionPath(apiVersion), timeout: TIMEOUT, signal });
    return { apiVersion, resources: legacyResources(fields(document)) };
  } catch (error) {
    return { apiVersion, resources: [], failure: messageOf(error) };
  }
}

async function readVersions(
  client: KubeClient,
  path: string,
  signal?: AbortSignal,
): Promise<ServedVersion[]> {
  const document = fields(await client.read({ path, accept: ACCEPT, timeout: TIMEOUT, signal }));
  if (document.kind === 'APIGroupDiscoveryList') return aggregatedVersions(document);
  if (document.kind !== 'APIVersions' && document.kind !== 'APIGroupList') {
    throw new Refusal({ status: 502, body: `What answered at ${path} is not a Kubernetes API server.` });
  }
  return pLimit(CONCURRENT_GROUPS).map(legacyVersionNames(document), (name) =>
    readLegacyVersion(client, name, signal),
  );
}

function kindsIn(versions: ServedVersion[]): KindInfo[] {
  const kinds = new Map<string, KindInfo>();
  for (const { apiVersion, resources } of versions) {
    for (const { kind, plural, namespaced, verbs, shortNames } of resources) {
      if (!kind) continue;
      const groupKind = groupKindOf({ apiVersion, kind });
      const watched = verbs.includes('list') && verbs.includes('watch') && !EVENT_KINDS.includes(groupKind);
      const known = kinds.get(groupKind);
      const apiVersions = [...new Set([...(known?.apiVersions ?? []), apiVersion])];
      const info = { groupKind, kind, apiVersion, plural, shortNames, namespaced, watched };
      kinds.set(groupKind, { ...(known && (known.watched || !watched) ? known : info), apiVersions });
    }
  }
  return [...kinds.values()];
}

/** The kinds in APIResourceLists that were saved earlier. */
export function kindsInResourceLists(lists: readonly Json[]): KindInfo[] {
  return kindsIn(
    lists.map((list) => ({ apiVersion: text(list.groupVersion) ?? '', resources: legacyResources(list) })),
  );
}

/** Nothing if it is not told. Providers append to the minor version, as in `33+`. */
async function readRelease(client: KubeClient, signal?: AbortSignal): Promise<string | undefined> {
  const info = fields(
    await client.read({ path: '/version', timeout: TIMEOUT, signal }).catch(() => undefined),
  );
  const release = [text(info.emulationMajor ?? info.major), text(info.emulationMinor ?? info.minor)].join(
    '.',
  );
  return /^\d+\.\d+/.exec(release)?.[0];
}

/** Every kind that the server offers: in two requests if it has aggregated discovery, else one for each version. */
export async function discover(client: KubeClient, signal?: AbortSignal): Promise<Discovery> {
  const lists = await Promise.all(['/api', '/apis'].map((root) => readVersions(client, root, signal)));
  // Alone, and on an open connection, so that its time tells the client how near the server is before any list.
  const version = await readRelease(client, signal);
  const versions = lists.flat();
  return {
    kinds: kindsIn(versions),
    broken: versions.flatMap(({ apiVersion, failure }) =>
      failure ? [{ apiVersion, message: failure }] : [],
    ),
    complete: true,
    version,
  };
}
