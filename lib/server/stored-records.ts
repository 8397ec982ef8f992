import { userInfo } from 'node:os';
import { Incidents } from '@/lib/incidents/incidents';
import { manifestFile } from '@/lib/incidents/manifest-file';
import type { ClusterLookup, Focus, Observed } from '@/lib/incidents/observed';
import type { Endpoint, QueryOf } from '@/lib/model/api/endpoint';
import { importIncidentEndpoint, type IncidentLink } from '@/lib/model/api/incidents';
import type { savedManifestsEndpoint } from '@/lib/model/api/manifests';
import { Problem } from '@/lib/model/errors/problem';
import type { IncidentHeader } from '@/lib/model/history/incident';
import type { Caller, Viewer } from '@/lib/model/access/viewer';
import type { Storage } from '@/lib/storage/storage';
import { limitedBody } from './http/input';
import { inTime, observe } from './observe';
import type { OpenCluster } from './open-cluster';
import type { Clusters } from './clusters';
import type { Call } from './http/call';
import { sessionOf } from './session';
import type { Settings } from './settings';
import { blindViewer } from './viewers';
import { pastDetail } from './moments';

type Asking = Pick<Call<Endpoint>, 'caller' | 'request'>;

/** A container's user often has no name. */
function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    return 'anonymous';
  }
}

/** Joins storage to the server's clusters and callers. */
export class StoredRecords implements ClusterLookup {
  constructor(
    private readonly storage: Storage,
    private readonly clusters: Clusters,
    private readonly settings: Settings,
  ) {}

  incidentsFor({ caller, request }: Asking): Incidents {
    const { baseUrl, loopback } = sessionOf(this.settings, caller, request);
    return new Incidents(this.storage, this, { caller, baseUrl, loopback });
  }

  async import(asking: Asking): Promise<IncidentLink> {
    const chunks = await Array.fromAsync(limitedBody(asking.request, importIncidentEndpoint));
    return this.incidentsFor(asking).import(Buffer.concat(chunks));
  }

  /** Rejects with a `Problem` if there is none that the caller may get. */
  async manifestFile(
    caller: Caller,
    { form, ...filter }: QueryOf<typeof savedManifestsEndpoint>,
  ): Promise<string> {
    const stored = await this.storage.manifests.list(filter);
    const observed =
      caller.identity && stored[0] && (await this.matching(caller, { ...stored[0], source: 'live' }));
    const cluster = observed && this.clusters.find(observed.identity.name);
    const readable = caller.identity ? ((await cluster?.manifests.readable(stored, caller)) ?? []) : stored;
    if (readable.length === 0)
      throw new Problem(404, 'There is no saved manifest that you may get. They are kept for --history.');
    return manifestFile(readable, form, stored.length - readable.length);
  }

  async named(caller: Caller, name: string, focus?: Focus): Promise<Observed> {
    const cluster = this.clusters.open(name, caller);
    const identity = await inTime(cluster.recorder?.identify());
    const viewer = await cluster.viewerFor(caller);
    const present = observe(cluster, identity ?? { name }, viewer);
    const at = focus?.at ?? focus?.map?.at;
    if (!focus || at === undefined) return present;
    if (Date.parse(focus.map?.at ?? at) !== Date.parse(at))
      throw new Problem(400, 'An incident is of one moment, but `at` and `map.at` differ.');
    const diagnosis = await cluster.moments.scene(at, focus.uid, focus.map, viewer);
    return {
      ...present,
      diagnosis,
      detail: (uid) => pastDetail(diagnosis, uid, viewer),
      signals: () => Promise.resolve(undefined),
    };
  }

  blindViewer(caller: Caller): Viewer {
    return blindViewer(caller);
  }

  async nameOf({ identity }: Caller, name?: string): Promise<string> {
    if (identity) return identity.user;
    const cluster = this.clusters
      .all()
      .find(
        (one) =>
          one.mode === 'live' &&
          (name ?? one.name) === one.name &&
          one.engine.connection.state === 'connected',
      );
    return (
      (await inTime(cluster?.actions.ownUser())) ?? (this.settings.insecureNoAuth ? 'anonymous' : localUser())
    );
  }

  async matching(
    caller: Caller,
    { cluster: wanted, source }: Pick<IncidentHeader, 'cluster' | 'source'>,
  ): Promise<Observed | undefined> {
    // Any dump may bear any name, so to have opened one proves no right to the records of another.
    if (source === 'dump' && !caller.admin) return undefined;
    const { clusters } = this;
    const namesake = clusters.find(wanted.name);
    // A cluster restored from another's backup has its UID too.
    if (namesake?.admits(caller) === false) return undefined;
    const isWanted = (cluster: OpenCluster): boolean =>
      cluster.mode === source &&
      cluster.admits(caller) &&
      (wanted.uid === undefined ? cluster === namesake : cluster.recorder?.identity?.uid === wanted.uid);
    if (namesake?.mode === source && !clusters.all().some(isWanted))
      await inTime(namesake.recorder?.identify());

    const cluster = namesake && isWanted(namesake) ? namesake : clusters.all().find(isWanted);
    if (!cluster) return undefined;
    cluster.start();
    // Where rights cannot be checked, nothing is seen.
    const viewer = await cluster.viewerFor(caller).catch(() => blindViewer(caller));
    return observe(cluster, { name: cluster.name, uid: wanted.uid }, viewer);
  }
}
