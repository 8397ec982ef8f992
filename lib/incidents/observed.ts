import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { ClusterIdentity } from '@/lib/model/actions/audit';
import type { Coverage } from '@/lib/model/source/coverage';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { IncidentHeader } from '@/lib/model/history/incident';
import type { Signals } from '@/lib/model/diagnosis/signals';
import type { Caller, Viewer } from '@/lib/model/access/viewer';
import type { GraphQuery } from '@/lib/model/diagnosis/neighbourhood';
import type { MapQuery } from '@/lib/model/diagnosis/owner-map';

/** One cluster, as one caller may see it now. */
export interface Observed {
  identity: ClusterIdentity;
  source: IncidentHeader['source'];
  diagnosis: Diagnosis;
  viewer: Viewer;
  /** Connected, read and diagnosed, so that what is not in the graph is not in the cluster. */
  isCurrent: boolean;
  /** How many actions have been rehearsed on it. */
  rehearsed: number;
  /** These answer as the API does for this viewer, and throw its errors. */
  detail(uid: string): Detail;
  coverage(): Promise<Coverage>;
  signals(uid: string): Promise<Signals | undefined>;
}

/** What is being shared. */
export type Focus = Pick<GraphQuery, 'uid' | 'at'> & { map?: MapQuery };

/** What stored records need of the server's clusters. */
export interface ClusterLookup {
  /** By the name in the API's paths; with `at`, as it was around that object and on that map. Rejects if there is none. */
  named(caller: Caller, name: string, focus?: Focus): Promise<Observed>;
  /** A caller's view of a cluster that cannot be asked. */
  blindViewer(caller: Caller): Viewer;
  /** What the audit log calls them on the cluster of this name, or else on any that is open. */
  nameOf(caller: Caller, cluster?: string): Promise<string>;
  /** The cluster that a stored record is about, if this server has it. A shared name alone does not make it so. */
  matching(caller: Caller, record: Pick<IncidentHeader, 'cluster' | 'source'>): Promise<Observed | undefined>;
}
