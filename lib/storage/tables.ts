import type { JournalTables } from './journal/schema';

/** Times are milliseconds since the epoch. JSON is kept as text, which both databases return unchanged. */
export interface Tables extends JournalTables {
  incidents: {
    id: string;
    /** Who may always read it, and edit or delete it. */
    owner: string;
    title: string;
    notes: string;
    captured_at: number;
    /** Counts edits, so that one cannot overwrite another unseen. */
    revision: number;
    /** Lower-cased here, since SQLite folds only ASCII. */
    search: string;
    header: string;
    evidence: string;
  };
  audit: {
    id: string;
    cluster_name: string;
    cluster_uid: string | null;
    batch: string;
    user_name: string;
    action_type: string;
    object_uid: string;
    namespace: string | null;
    search: string;
    started_at: number;
    /** An `AuditIntent`. The column keeps the name that it was released with. */
    draft: string;
    outcome: string | null;
    completed_at: number | null;
    result: string | null;
  };
  changes: {
    cluster_key: string;
    object_uid: string;
    /** The resource version, or `removed`: the same whichever replica saw the change. */
    revision: string;
    tier: string;
    at: number;
    change: string;
  };
  acquaintances: { cluster_key: string; subject: string; at: number; acquaintance: string };
  manifests: {
    batch: string;
    object_uid: string;
    cluster_name: string;
    cluster_uid: string | null;
    saved_at: number;
    /** Set by whoever saves it, so that a command with a shorter `--history` prunes nothing of a server's. */
    expires_at: number;
    saved: string;
  };
  /** Its row lock lets one replica at a time change a cluster's sightings. */
  ledgers: {
    cluster_key: string;
    revision: number;
    read_scopes: string | null;
    /** Until then a replica is posting the cluster's notices, or the receiver is given a rest. */
    posts_after: number;
  };
  sightings: {
    cluster_key: string;
    id: string;
    /** The ledger's, when the row was last written. */
    revision: number;
    resolved_at: number | null;
    sighting: string;
  };
  outbox: { id: string; cluster_key: string; at: number; notices: string };
  /** `cluster_uid` is empty where it has not been read. */
  fleet: { name: string; url: string; cluster_uid: string; seen_at: number; item: string };
  own_writes: { cluster_key: string; sequence: number; at: number; writes: string };
  /** Its row lock makes own writes commit in the order of their sequence, so a reader misses none. */
  own_write_sequences: { cluster_key: string; sequence: number };
}
