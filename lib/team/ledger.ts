import pLimit from 'p-limit';
import { repeat } from '@/lib/async/repeat';
import type { Diagnosed, Diagnosis } from '@/lib/diagnosis/diagnosis';
import { type ClusterIdentity, clusterKeyOf } from '@/lib/model/actions/audit';
import { isProblem, Problem } from '@/lib/model/errors/problem';
import type { Sighting } from '@/lib/model/history/sighting';
import type { Amendment, LedgerNews, LedgerStore } from '@/lib/storage/ledger-store';
import type { Storage } from '@/lib/storage/storage';
import { Marks } from './marks';
import { type Match, SightingIndex } from './matching';
import { type Comparison, reconcile } from './reconcile';

export const ROUND_MS = 1_000;
const PRUNE_MS = 3_600_000;

export interface LedgerCluster {
  diagnosis: Diagnosis;
  /** Connected, read and diagnosed. At any other time nothing is concluded from its findings. */
  isCurrent(): boolean;
  /** Nothing until the cluster has answered. */
  identity(): ClusterIdentity | undefined;
}

/** What one process holds of the record, for one cluster key. */
interface Copy {
  key: string;
  store: LedgerStore;
  revision: number;
  index: SightingIndex;
  readScopes?: string[];
  isLoaded: boolean;
}

/** Keeps the record of one cluster's findings in step with them, and with other replicas. */
export class Ledger {
  private copy: Copy | undefined;
  private hasFailed = false;
  /** By the finding's id, as of the last round. */
  private sightingIds = new Map<string, string>();
  /** The findings with which the record was last brought into line. */
  private compared = { findings: [] as readonly Diagnosed[], set: new Set<Diagnosed>() };
  private matched?: { findings: readonly Diagnosed[]; index: SightingIndex; matches: Map<Diagnosed, Match> };
  private lastFollowed?: ReadonlyMap<Diagnosed, Match>;
  private prunedAt = 0;
  private readonly marks = new Marks();
  private readonly inTurn = pLimit(1);
  private readonly listeners = new Set<() => void>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly storage: Storage,
    private readonly cluster: LedgerCluster,
  ) {}

  /** The record is being fetched for the first time, so an accepted finding would still show. */
  get isLoading(): boolean {
    return this.cluster.identity() !== undefined && !this.copy?.isLoaded && !this.hasFailed;
  }

  /** The cluster has been read once, so what is not on record has arisen since. */
  get hasBegun(): boolean {
    return this.copy?.readScopes !== undefined;
  }

  start(onError: (error: unknown) => void): void {
    void repeat(ROUND_MS, this.stopping.signal, () => this.round(), onError);
  }

  /** Records what it has seen since the last round, if it can. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.round().catch(() => undefined);
  }

  /** Hears when `marked` may answer differently with no change in the cluster. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** The findings, with when each was first seen and its acceptance. It is the same list until one of them changes. */
  marked(): readonly Diagnosed[] {
    const findings = this.cluster.diagnosis.findings();
    return this.copy?.isLoaded ? this.marks.on(findings, this.matches(), this.hasBegun) : findings;
  }

  /** Each finding that has a sighting of its own. */
  sighted(): { found: Diagnosed; sighting: Sighting }[] {
    return [...this.matches()].flatMap(([found, { sighting, isOffshoot }]) =>
      isOffshoot ? [] : { found, sighting },
    );
  }

  /** Fetches what other replicas have written, and writes nothing. */
  load(): Promise<void> {
    return this.inTurn(async () => {
      const copy = this.currentCopy();
      if (!copy) return;
      const news = await copy.store.newsAfter(copy.revision);
      copy.isLoaded = true;
      if (news) this.learn(copy, news);
    });
  }

  /** `decide` runs once no other replica can write and all that they wrote is known. It may run twice. */
  amend(decide: () => Amendment | undefined): Promise<void> {
    return this.inTurn(async () => {
      const copy = this.currentCopy();
      if (!copy) throw new Problem(503, 'The cluster has not answered yet.');
      const written = await copy.store.amend(copy.revision, (news) => {
        this.learn(copy, news);
        return decide() ?? { sightings: [] };
      });
      this.learn(copy, written);
    });
  }

  /** Rejects with a `Problem` if storage fails. */
  async catchUp(): Promise<void> {
    await this.load();
    // They may change again while the write is awaited.
    let { findings } = this.compared;
    const compare = (): Amendment | undefined => {
      const comparison = this.comparison();
      findings = comparison?.findings ?? findings;
      return comparison && reconcile(comparison);
    };
    if (compare()) await this.amend(compare);
    if (findings !== this.compared.findings) this.compared = { findings, set: new Set(findings) };
    if (this.copy?.isLoaded && this.cluster.isCurrent()) this.follow();
  }

  private async round(): Promise<void> {
    const { isLoading } = this;
    const shown = this.marks.latest;
    try {
      await this.catchUp();
      await this.prune();
    } catch (error) {
      this.hasFailed = true;
      // The next round tries again, and `Storage.trouble` tells the user why.
      if (!isProblem(error)) throw error;
    } finally {
      if (isLoading || (this.cluster.isCurrent() && this.marked() !== shown))
        for (const listener of this.listeners) listener();
    }
  }

  /** It follows a cluster that is replaced behind its context. */
  private currentCopy(): Copy | undefined {
    const identity = this.cluster.identity();
    if (!identity) return undefined;
    const key = clusterKeyOf(identity);
    if (this.copy?.key === key) return this.copy;
    const index = new SightingIndex(new Map());
    return (this.copy = { key, store: this.storage.ledger(key), revision: 0, index, isLoaded: false });
  }

  private learn(copy: Copy, { revision, isWhole, sightings, readScopes }: LedgerNews): void {
    Object.assign(copy, { revision, readScopes });
    if (!isWhole && sightings.length === 0) return;
    const open = new Map(isWhole ? [] : copy.index.byId);
    for (const sighting of sightings) {
      if (sighting.resolvedAt === undefined) open.set(sighting.id, sighting);
      else open.delete(sighting.id);
    }
    copy.index = new SightingIndex(open);
  }

  private matches(): ReadonlyMap<Diagnosed, Match> {
    const [findings, index] = [this.cluster.diagnosis.findings(), this.copy?.index];
    if (!index) return new Map();
    if (this.matched?.findings !== findings || this.matched.index !== index)
      this.matched = {
        findings,
        index,
        matches: index.match(findings, (id) => this.sightingIds.get(id)),
      };
    return this.matched.matches;
  }

  private comparison(): Comparison | undefined {
    const { copy, cluster } = this;
    if (!copy?.isLoaded || !cluster.isCurrent()) return undefined;
    const { diagnosis } = cluster;
    const now = Date.now();
    return {
      context: diagnosis.context,
      findings: diagnosis.findings(),
      matches: this.matches(),
      open: copy.index.byId.values(),
      readScopes: copy.readScopes,
      noticedAt: ({ finding }) => this.marks.noticedAt(finding.id) ?? now,
      isUnchanged: (found) => this.compared.set.has(found),
      now,
    };
  }

  private follow(): void {
    const { diagnosis } = this.cluster;
    if (this.lastFollowed === this.matches()) return;
    const findings = diagnosis.findings();
    const inUse = new Set(findings.map(({ finding }) => finding.id));
    const recordedIds = new Map<string, string>();
    for (const { found, sighting } of this.sighted()) {
      if (!inUse.has(sighting.finding.id)) recordedIds.set(found.finding.id, sighting.finding.id);
      inUse.add(sighting.finding.id);
    }
    // A stale finding is kept under its id.
    if (recordedIds.size > 0 && !findings.some(({ finding }) => finding.stale))
      diagnosis.adoptIds(recordedIds);
    this.sightingIds = new Map(this.sighted().map(({ found, sighting }) => [found.finding.id, sighting.id]));
    // An id that has just been given up may be the one that another finding is on record under.
    if (recordedIds.size === 0) this.lastFollowed = this.matches();
  }

  private async prune(): Promise<void> {
    const [{ copy }, now] = [this, Date.now()];
    if (!copy || now - this.prunedAt < PRUNE_MS) return;
    this.prunedAt = now;
    await copy.store.prune(now);
    await this.storage.outbox(copy.key).prune(now);
  }
}
