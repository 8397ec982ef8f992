import type { Review } from '@/lib/access/reviews';
import type { GraphView } from '@/lib/graph/view';
import { statusOf } from '@/lib/kube/connect/errors';
import type { ApiServer } from '@/lib/kube/write/api-server';
import type { Caller, Viewer } from '@/lib/model/access/viewer';
import type { ClusterIdentity } from '@/lib/model/actions/audit';
import type { Manifest } from '@/lib/model/actions/manifest';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import { groupOf } from '@/lib/model/objects/ref';
import type { ManifestStore, StoredManifest } from '@/lib/storage/manifest-store';

interface Sources {
  graph: GraphView;
  api: ApiServer;
  review: Review;
  store: ManifestStore;
  identify(): Promise<ClusterIdentity>;
}

/** The manifests of one live cluster. A spec can hold credentials, so to see an object is not enough: it takes `get`. */
export class Manifests {
  constructor(private readonly sources: Sources) {}

  /** Rejects with a `Problem`. */
  async of(uid: string, viewer: Viewer): Promise<{ manifest: Manifest; savedAt?: string }> {
    const { graph, api, store } = this.sources;
    const record = graph.object(uid);
    const fetched =
      record &&
      viewer.sees(record) &&
      (await api.manifestOf(record, viewer.identity).catch((cause: unknown) => {
        throw new Problem(statusOf(cause) === 403 ? 403 : 503, messageOf(cause), { cause });
      }));
    if (fetched) return { manifest: fetched.manifest };

    const own = await this.sources.identify();
    const isOwn = ({ cluster }: StoredManifest): boolean =>
      cluster.uid ? cluster.uid === own.uid : cluster.name === own.name;
    const latest = (await this.readable((await store.list({ uid })).filter(isOwn), viewer)).at(-1);
    if (latest) return { manifest: latest.manifest, savedAt: latest.savedAt };
    throw new Problem(
      404,
      'No object with this UID is in sight, and there is no saved manifest of it that you may get.',
    );
  }

  /** Those whose kind the caller may `get` there, now. */
  async readable(stored: readonly StoredManifest[], { identity }: Caller): Promise<StoredManifest[]> {
    if (!identity) return [...stored];
    const scopes = Map.groupBy(stored, ({ object, resource }) =>
      [object.apiVersion, resource, object.namespace].join(),
    );
    const allowed = await Promise.all(
      [...scopes.values()].map(async (alike) => {
        const [{ object, resource } = {}] = alike;
        if (!object || !resource) return [];
        const question = {
          verb: 'get',
          group: groupOf(object.apiVersion),
          resource,
          namespace: object.namespace,
        } as const;
        return (await this.sources.review(identity, question)) ? alike : [];
      }),
    );
    return allowed.flat();
  }
}
