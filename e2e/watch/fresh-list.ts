// The truth that the graph is compared with. It is read by the tests' own client, so it shares no code with the product.
import pLimit from 'p-limit';
import type { GraphView } from '@/lib/graph/view';
import type { Api } from '../cluster/api';
import type { KubeObject } from '../cluster/objects';

export const METADATA_LIST = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';
const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

interface Groups {
  items: {
    metadata: { name?: string };
    versions: { version: string; resources?: { resource: string; verbs: string[] }[] }[];
  }[];
}

/** The path of every kind that can be watched but Events, by its name as kubectl takes it. */
export async function watchablePaths(api: Api): Promise<Map<string, string>> {
  const paths = new Map<string, string>();
  for (const root of ['/api', '/apis']) {
    const { items } = await api.request<Groups>('GET', root, { headers: { accept: AGGREGATED } });
    for (const { metadata, versions } of items) {
      for (const { version, resources = [] } of versions.toReversed()) {
        for (const { resource, verbs } of resources) {
          if (resource === 'events' || !verbs.includes('watch')) continue;
          const path = [root, metadata.name, version, resource].filter(Boolean).join('/');
          paths.set([resource, metadata.name].filter(Boolean).join('.'), path);
        }
      }
    }
  }
  return paths;
}

async function freshList(api: Api): Promise<KubeObject['metadata'][]> {
  const lists = await pLimit(8).map((await watchablePaths(api)).values(), (path) =>
    api.request<{ items: KubeObject[] | null }>('GET', path, { headers: { accept: METADATA_LIST } }),
  );
  return lists.flatMap(({ items }) => (items ?? []).map(({ metadata }) => metadata));
}

function summaryOf(
  object: Pick<KubeObject['metadata'], 'namespace' | 'name' | 'uid' | 'resourceVersion'> & {
    finalizers?: readonly string[];
  },
  owners: readonly { uid: string }[] = [],
  deletion: unknown,
): string {
  const { namespace, name, uid, resourceVersion, finalizers = [] } = object;
  return JSON.stringify([
    namespace,
    name,
    uid,
    resourceVersion,
    finalizers,
    owners.map((owner) => owner.uid),
    Boolean(deletion),
  ]);
}

/** What the graph and a fresh list disagree on: nothing, once it has caught up. */
export async function differences(graph: GraphView, api: Api): Promise<string[]> {
  const listed = (await freshList(api)).map((object) =>
    summaryOf(object, object.ownerReferences, object.deletionTimestamp),
  );
  const held = [...graph.everything()].map((record) => summaryOf(record, record.owners, record.deletedAt));
  const only = (these: string[], those: string[]) => [...new Set(these).difference(new Set(those))];
  return [
    ...only(listed, held).map((object) => `only listed: ${object}`),
    ...only(held, listed).map((object) => `only in the graph: ${object}`),
  ];
}
