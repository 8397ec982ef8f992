import { type AuditEntry, auditEntrySchema } from '@/lib/model/actions/audit';
import type { IncidentHeader } from '@/lib/model/history/incident';
import type { Ref } from '@/lib/model/objects/ref';
import { accountOf, type Caller, type Viewer } from '@/lib/model/access/viewer';
import type { ClusterLookup, Observed } from './observed';

const WITHHELD = 'Its message is withheld, because it was worded for another user’s rights.';

type Origin = Pick<IncidentHeader, 'cluster' | 'source'>;

/** On another cluster than a token's own, the same name is somebody else. */
function isWriterOf(entry: AuditEntry, { identity, cluster }: Caller): boolean {
  const isThere = !cluster || (cluster.name === entry.cluster.name && cluster.uid === entry.cluster.uid);
  return isThere && entry.user === identity?.user;
}

/** One caller's rights to stored records, for the length of one request. A link grants nothing by itself. */
export class StoredAccess {
  private readonly clusters = new Map<string, Promise<Observed | undefined>>();

  constructor(
    private readonly caller: Caller,
    private readonly lookup: ClusterLookup,
  ) {}

  /** They may read it whole, whatever has become of the cluster, and edit or delete it. */
  isKeeperOf({ owner }: { owner: string }): boolean {
    return this.caller.admin || accountOf(this.caller) === owner;
  }

  observe(origin: Origin): Promise<Observed | undefined> {
    const key = JSON.stringify([origin.source, origin.cluster.name, origin.cluster.uid]);
    const observed = this.clusters.get(key) ?? this.lookup.matching(this.caller, origin);
    this.clusters.set(key, observed);
    return observed;
  }

  /** Their view of the record's cluster, if their rights there let them see the object now. */
  async viewerOf(origin: Origin, object: Ref): Promise<Viewer | undefined> {
    const viewer = (await this.observe(origin))?.viewer;
    // Rights that cannot be checked are not learnt, and so are not granted.
    await viewer?.review([object]).catch(() => undefined);
    return viewer?.sees(object) ? viewer : undefined;
  }

  /** Nothing if it is another's, and they may not see the object that was written to. Admins read every entry whole. */
  async entry(entry: AuditEntry): Promise<AuditEntry | undefined> {
    if (this.caller.admin) return entry;
    const origin = { cluster: entry.cluster, source: 'live' } as const;
    if (isWriterOf(entry, this.caller)) {
      const blind = this.lookup.blindViewer(this.caller);
      const redactFor = (viewer: Viewer): Promise<AuditEntry> =>
        viewer.redact(auditEntrySchema, entry, entry.object);
      return redactFor((await this.observe(origin))?.viewer ?? blind).catch(() => redactFor(blind));
    }
    const viewer = await this.viewerOf(origin, entry.object);
    // The message is plain text that was worded for its user's rights, so nothing in it can be redacted.
    return viewer?.redact(auditEntrySchema, viewer.restricted ? { ...entry, message: WITHHELD } : entry);
  }
}
