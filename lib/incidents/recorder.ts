import type { GraphStore } from '@/lib/graph/store';
import { type Acquaintance, acquaintanceKey } from '@/lib/model/controllers/acquaintance';
import { type AuditLog, type ClusterIdentity, clusterKeyOf } from '@/lib/model/actions/audit';
import type { KeepingOptions, ManifestKeeper } from '@/lib/model/actions/manifest';
import type { Change, OwnWrite } from '@/lib/model/history/change';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import { pause } from '@/lib/async/waiting';
import type { AcquaintanceStore } from '@/lib/storage/acquaintance-store';
import type { HistoryStore, Tier } from '@/lib/storage/history-store';
import type { Storage } from '@/lib/storage/storage';
import { tierOf } from './change-tier';

const ROUND_MS = 1_000;
/** The least time between two rounds, however much is being stripped. */
const HURRIED_ROUND_MS = 200;
const PRUNE_MS = 60_000;
const IDLE_PRUNE_MS = 3_600_000;
/** Of each tier, while storage is failing. */
const MAX_WAITING = 20_000;

export interface RecordedCluster {
  name: string;
  store: GraphStore;
  /** The UID of `kube-system`, or nothing if it may not be read. Rejects while the cluster gives no answer. */
  readUid: () => Promise<string | undefined>;
}

/** Where the stored history of one cluster has been read up to. */
interface HistoryCursor {
  key: string;
  stored: HistoryStore;
  acquaintances: AcquaintanceStore;
  sequence: number;
  isRestored: boolean;
  isAcquainted?: boolean;
}

function isSameWrite(a: OwnWrite, b: OwnWrite): boolean {
  return a.at === b.at && a.finalizer === b.finalizer && a.ownerUid === b.ownerUid;
}

/** Keeps a live cluster's history in step with storage, and gives it an audit log. */
export class Recorder {
  readonly audit: AuditLog = {
    begin: (intent, ownWrites) =>
      this.record((cluster) =>
        this.storage.audit.begin({ cluster, clusterKey: clusterKeyOf(cluster), intent, ownWrites }),
      ),
    wasDoneByAnother: (id) => this.storage.audit.wasDoneByAnother(id).catch(() => false),
    complete: (id, result) => this.storage.audit.complete(id, result),
  };

  /** Stored history has been restored, or the first try at that has failed. */
  isReady = false;
  private answer: { uid: string | undefined } | undefined;
  private cursor: HistoryCursor | undefined;
  private readonly waiting: Record<Tier, Change[]> = { evidence: [], timeline: [] };
  private readonly learned = new Map<string, Acquaintance>();
  private prunedAt = 0;
  private hasGrown = false;
  private hurry = new AbortController();
  private readonly stopping = new AbortController();
  private subscriptions: (() => void)[] = [];
  private running: Promise<void> | undefined;

  constructor(
    private readonly storage: Storage,
    private readonly cluster: RecordedCluster,
  ) {}

  /** Nothing until the cluster has answered once. It follows a cluster that is replaced behind its context. */
  get identity(): ClusterIdentity | undefined {
    const { name, store } = this.cluster;
    const known = store.records.named(NAMESPACE, undefined, 'kube-system') ?? this.answer;
    return known && { name, uid: known.uid };
  }

  async identify(): Promise<ClusterIdentity> {
    if (this.identity) return this.identity;
    this.answer = { uid: await this.cluster.readUid() };
    return { name: this.cluster.name, ...this.answer };
  }

  /** Nothing if manifests are not to be kept. */
  manifestKeeper({ keepManifests, history }: KeepingOptions): ManifestKeeper | undefined {
    if (!keepManifests || history === 0) return undefined;
    return {
      keep: (batch, saved) =>
        this.record((cluster) => this.storage.manifests.add(cluster, batch, saved, history)),
    };
  }

  start(): void {
    const { history, acquaintances } = this.cluster.store;
    this.subscriptions = [
      history.subscribe((change) => this.note(change)),
      acquaintances.subscribe((one) => this.learned.set(acquaintanceKey(one), one)),
    ];
    this.running = this.run();
  }

  /** Stores what is still waiting, if it can. */
  async stop(): Promise<void> {
    for (const unsubscribe of this.subscriptions) unsubscribe();
    this.stopping.abort();
    this.hurry.abort();
    // Without a cursor there is nowhere to store, and the round may be waiting for a silent cluster.
    if (!this.cursor) return;
    await this.running;
    await this.flush(this.cursor).catch(() => undefined);
  }

  /** For what must be stored before a write is sent. */
  private async record<Result>(store: (cluster: ClusterIdentity) => Promise<Result>): Promise<Result> {
    try {
      return await store(await this.identify());
    } catch (cause) {
      const message = `The write was not sent, because the audit log could not record it. ${messageOf(cause)}`;
      throw new Problem(503, message, { cause });
    }
  }

  private note(change: Change): void {
    const tier = tierOf(change, this.cluster.store);
    if (!tier) return;
    if (this.waiting[tier].length < MAX_WAITING) this.waiting[tier].push(change);
    // Another replica may have made this write, and a finding must not wait a round to be durable.
    if (!change.removed && (change.ownersRemoved ?? change.finalizersRemoved)) this.hurry.abort();
  }

  private async run(): Promise<void> {
    while (!this.stopping.signal.aborted) {
      this.hurry = new AbortController();
      // The next round tries again. The cluster's connection and `Storage.trouble` tell the user why.
      await this.round().catch(() => undefined);
      this.isReady = true;
      await pause(HURRIED_ROUND_MS, this.stopping.signal);
      await pause(ROUND_MS - HURRIED_ROUND_MS, this.hurry.signal);
    }
  }

  private async round(): Promise<void> {
    const key = clusterKeyOf(await this.identify());
    if (this.cursor?.key !== key) {
      this.cursor = {
        key,
        stored: this.storage.history(key),
        acquaintances: this.storage.acquaintances(key),
        sequence: 0,
        isRestored: false,
      };
    }
    const { cursor } = this;
    // Own writes come first, so that no restored change is ever taken for somebody else's.
    await this.learnOwnWrites(cursor);
    if (!cursor.isRestored) {
      for await (const change of cursor.stored.changes()) this.cluster.store.history.restore(change);
      cursor.isRestored = true;
    }
    if (!cursor.isAcquainted) {
      for (const one of await cursor.acquaintances.all()) this.cluster.store.acquaintances.restore(one);
      cursor.isAcquainted = this.isReady = true;
    }
    await this.flush(cursor);
    await this.prune(cursor);
  }

  private async learnOwnWrites(cursor: HistoryCursor): Promise<void> {
    const { history } = this.cluster.store;
    for await (const { sequence, writes } of cursor.stored.ownWritesAfter(cursor.sequence)) {
      for (const write of writes) {
        const isKnown = history.ownWritesTo(write.uid).some((other) => isSameWrite(other, write));
        if (!isKnown) history.noteOwnWrite(write);
      }
      cursor.sequence = sequence;
    }
  }

  private async flush({ stored, acquaintances }: HistoryCursor): Promise<void> {
    for (const tier of ['evidence', 'timeline'] as const) {
      const changes = [...this.waiting[tier]];
      await stored.add(tier, changes);
      this.waiting[tier].splice(0, changes.length);
      this.hasGrown ||= changes.length > 0;
    }
    const learned = [...this.learned];
    await acquaintances.put(learned.map(([, one]) => one));
    for (const [key, one] of learned) if (this.learned.get(key) === one) this.learned.delete(key);
  }

  private async prune({ stored, acquaintances }: HistoryCursor): Promise<void> {
    if (Date.now() - this.prunedAt < (this.hasGrown ? PRUNE_MS : IDLE_PRUNE_MS)) return;
    this.prunedAt = Date.now();
    this.hasGrown = false;
    // The earlier of two clocks, so that one that runs ahead cannot expire everything.
    const now = Math.min(this.cluster.store.now(), Date.now());
    await stored.prune(now);
    await acquaintances.prune(now);
    await this.storage.manifests.prune(now);
  }
}
