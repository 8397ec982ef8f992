import { setImmediate as nextTurn } from 'node:timers/promises';
import { pause } from '@/lib/async/waiting';
import { SETTLE_MS } from '@/lib/graph/context';
import type { GraphStore } from '@/lib/graph/store';
import { GraphView } from '@/lib/graph/view';
import { type ClusterIdentity, clusterKeyOf } from '@/lib/model/actions/audit';
import type { Deletion, DeletionRequest, HistoryOptions, Span } from '@/lib/model/history/deletion';
import type { CoverageState } from '@/lib/model/source/coverage';
import type { Journals, JournalStore } from '@/lib/storage/journal/journals';
import { Attribution } from './attribution';
import { type Departure, Departures, type News } from './departures';
import { Origins } from './origin';
import { Pruner } from './pruner';

const ROUND_MS = 1_000;
const SPAN_MS = 5_000;
/** After a break, kinds come back one by one. What they bring waits this long for the last of them. */
const PATIENCE_MS = 30_000;
/** Deletions that are worked out in one turn of the event loop. */
const SLICE = 2_000;

export interface JournalledCluster {
  store: GraphStore;
  identify(): Promise<ClusterIdentity>;
  /** Connected, and read in full. */
  isCurrent(): boolean;
}

function hasOrigin(departure: Departure): departure is Departure & Deletion {
  return departure.origin !== undefined;
}

/** Records every deletion of a live cluster, and when it was being watched. */
export class Journal {
  readonly departures: Departures;
  private readonly graph: GraphView;
  private readonly attribution: Attribution;
  private readonly pruner?: Pruner;
  private opened?: { key: string; store: JournalStore };
  /** The stretch of watching that goes on now, and those that have ended and are not stored yet. */
  private span?: Span;
  private readonly ended: Span[] = [];
  private spanStoredAt = -Infinity;
  private readonly stopping = new AbortController();
  private running?: Promise<void>;

  /** A command gives no options, and prunes nothing. */
  constructor(
    private readonly journals: Journals,
    private readonly cluster: JournalledCluster,
    private readonly options?: HistoryOptions,
  ) {
    const { store } = cluster;
    // A watch that resumes brings its events before it counts as live.
    this.departures = new Departures(store.sourceNow);
    this.graph = new GraphView(store, store.records);
    this.attribution = new Attribution(this.graph, this.departures);
    this.pruner = options && new Pruner(journals, options.historyLimit);
  }

  /** Those that may not be stored yet. */
  get spans(): Span[] {
    this.follow();
    return this.span ? [...this.ended, this.span] : this.ended;
  }

  start(): void {
    const { store } = this.cluster;
    store.witness = this.departures;
    for (const record of this.graph.indexed('terminating')) this.departures.put(undefined, record, false);
    this.running = this.run();
  }

  /** Stores what is still waiting, if it can. */
  async stop(): Promise<void> {
    this.cluster.store.witness = undefined;
    this.stopping.abort();
    // Otherwise the round may be waiting for a silent cluster.
    if (!this.opened && !this.cluster.isCurrent()) return;
    await this.running;
    if (this.opened) await this.flush(this.opened.store, Infinity).catch(() => undefined);
  }

  /** Notes whether the cluster is being watched. Call it when that may have changed. */
  follow(): void {
    const now = Math.round(this.cluster.store.now());
    const isWatched = this.cluster.isCurrent() && this.count('stale') <= this.count('live');
    if (this.span && (!isWatched || this.departures.hasOverflowed)) {
      this.ended.push(this.span);
      this.span = undefined;
    }
    if (isWatched && !this.departures.hasOverflowed) this.span = { from: this.span?.from ?? now, to: now };
  }

  /** Resolves once they are durable. They meet their deletions in a later round. */
  async addRequests(requests: readonly DeletionRequest[]): Promise<void> {
    if (requests.length === 0) return;
    await (await this.open()).requests.add(requests);
    this.attribution.expect(requests);
  }

  /** Nothing if it has never been recorded. It works on storage that cannot be written. */
  async stored(): Promise<JournalStore | undefined> {
    const key = clusterKeyOf(await this.cluster.identify());
    return this.opened?.key === key ? this.opened.store : (await this.journals.list(key))[0];
  }

  private async open(): Promise<JournalStore> {
    const identity = await this.cluster.identify();
    const key = clusterKeyOf(identity);
    if (this.opened?.key === key) return this.opened.store;
    const store = await this.journals.open(key, identity.name, this.options?.history);
    if (this.opened) {
      // Another cluster is behind the context, and the objects of the old one were not deleted from it.
      const { news, states } = this.departures;
      for (const { departure } of news) departure.isFiled = true;
      news.length = states.length = this.ended.length = 0;
      this.span = undefined;
    }
    this.opened = { key, store };
    return store;
  }

  private async run(): Promise<void> {
    while (!this.stopping.signal.aborted) {
      // The next round tries again. The cluster's connection and `Storage.trouble` tell the user why.
      await this.round().catch(() => undefined);
      this.departures.tidy((uid) => this.graph.object(uid) !== undefined);
      await pause(ROUND_MS, this.stopping.signal);
    }
  }

  private async round(): Promise<void> {
    this.follow();
    const store = await this.open();
    await this.flush(store, performance.now() - SETTLE_MS);
    await this.attribution.tidy(store);
    // The earlier of two clocks, so that one that runs ahead cannot expire everything.
    await this.pruner?.prune(store, Math.round(Math.min(this.cluster.store.now(), Date.now())));
  }

  /** Stores what was heard by then. */
  private async flush(store: JournalStore, heardBy: number): Promise<void> {
    const { news, states, returned } = this.departures;
    const isFinal = heardBy === Infinity;
    const isSteady = this.count('stale') + this.count('syncing') === 0;
    const isDue = ({ heardAt, isTimely }: News): boolean =>
      heardAt <= (isTimely || isSteady ? heardBy : heardBy - PATIENCE_MS);
    await drain(returned, returned.length, (uids) => store.writer.remove(uids));
    await drain(states, states.length, (some) => store.writer.addStates(some), this.pruner);
    for (let due = countWhile(news, isDue); due > 0; due = countWhile(news, isDue)) {
      await drain(news, due, (some) => this.file(store, some), this.pruner);
      await nextTurn();
    }
    this.departures.hasOverflowed = false;
    await this.attribution.match(store);

    await drain(this.ended, this.ended.length, (spans) =>
      Promise.all(spans.map((span) => store.spans.put(span))),
    );
    if (!this.span || (!isFinal && performance.now() < this.spanStoredAt + SPAN_MS)) return;
    // If the process is killed now, what still waits is lost, so the span must not cover that.
    const to = isFinal ? this.span.to : this.span.to - SETTLE_MS;
    await store.spans.put({ from: this.span.from, to: Math.max(this.span.from, to) });
    this.spanStoredAt = performance.now();
  }

  private async file(store: JournalStore, news: readonly News[]): Promise<void> {
    const departures = news.map(({ departure }) => departure);
    const unknown = departures
      .flatMap(({ firstOwners = [], origin }) => (origin ? [] : firstOwners))
      .flatMap(({ uid }) => ((this.graph.object(uid) ?? this.departures.of(uid)) ? [] : uid));
    const owners = (await store.reader.byUids(unknown)).map((owner) => ({ ...owner, isFiled: true }));
    const origins = new Origins(
      this.graph,
      this.departures,
      new Map(owners.map((one) => [one.record.uid, one])),
    );

    const filing = new Set<Departure>();
    const add = (departure: Departure | undefined): void => {
      if (!departure || departure.isFiled || filing.has(departure)) return;
      add(departure.parent);
      filing.add(departure);
    };
    for (const departure of departures) {
      const { reason } = origins.of(departure);
      if (departure.gone && (!departure.isForgotten || reason === 'definition')) add(departure);
    }
    const gone = [...filing].filter((departure) => departure.gone);
    const deletions = [...filing].filter(hasOrigin).map((deletion) => ({ ...deletion }));
    await store.writer.add(deletions);
    for (const departure of gone) departure.isFiled = true;
    this.attribution.expect(deletions.map(({ record }) => record));
  }

  private count(wanted: CoverageState): number {
    let count = 0;
    for (const scopes of this.cluster.store.coverage.values())
      for (const { state } of scopes.values()) if (state === wanted) count += 1;
    return count;
  }
}

function countWhile<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  const end = items.findIndex((item, index) => index === SLICE || !holds(item));
  return end < 0 ? items.length : end;
}

/** Takes the first few off a queue, once they have been stored. */
async function drain<Item>(
  queue: Item[],
  count: number,
  store: (items: Item[]) => Promise<unknown>,
  pruner?: Pruner,
): Promise<void> {
  if (count === 0) return;
  await store(queue.slice(0, count));
  queue.splice(0, count);
  pruner?.grow(count);
}
