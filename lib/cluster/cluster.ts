import type { DiagnosisSettings } from '@/lib/model/diagnosis/config';
import { Learner } from '@/lib/controllers/learner';
import { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { summariseCoverage } from '@/lib/graph/coverage';
import { Overlay } from '@/lib/graph/overlay';
import { GraphStore } from '@/lib/graph/store';
import { GraphView } from '@/lib/graph/view';
import { pageTurns } from '@/lib/kube/connect/page-turns';
import { type Source, type Want, wantKey } from '@/lib/model/source/source';
import type { Connection } from '@/lib/model/source/connection';
import { inSlices } from '@/lib/async/steps';
import { withFewQuestions } from './few-wants';
import { recheckMissingOwners } from './missing-owners';

const BATCH_MS = 15;
/** Diagnosis rests this many times as long as it ran, so that a storm of changes cannot starve requests. */
const REST_FACTOR = 2;
/** While kinds are still being listed, most of what diagnosis would work out is about to change. */
const SYNCING_BATCH_MS = 500;
const POLL_MS = 20;
/** Enough for a small namespace, whose cards then do not shift. What comes later, the stream tells of. */
const FETCH_PATIENCE_MS = 300;
/** Lets results that nobody asks for any more expire, with the watches that they wanted. */
const LONGEST_SLEEP_MS = 30_000;

/** One source, wired to its graph and its diagnosis. */
export class Cluster {
  readonly store: GraphStore;
  /** What rehearsals have changed. It stays empty on a live cluster. */
  readonly rehearsed: Overlay;
  readonly graph: GraphView;
  readonly diagnosis: Diagnosis;
  connection: Connection = { state: 'connecting' };
  /** The object that is asked about first, where only a few can be. */
  preferredUid?: string;
  private readonly learner: Learner;
  private readonly listeners = new Set<() => void>();
  private batch: NodeJS.Timeout | undefined;
  private alarm: NodeJS.Timeout | undefined;
  private asked?: { all: readonly Want[]; preferredUid?: string; few: Want[] };
  private restsUntil = 0;
  private diagnosedAt = -Infinity;
  private cutOffAt?: number;
  private hasBeenReady = false;
  private stopped = false;

  constructor(
    private readonly source: Source,
    settings: DiagnosisSettings,
  ) {
    this.store = new GraphStore(
      () => this.now(),
      () => source.now(),
    );
    this.rehearsed = new Overlay(this.store.records);
    this.graph = new GraphView(this.store, this.rehearsed);
    this.diagnosis = new Diagnosis(this.store, this.rehearsed, {
      ...settings,
      keepsLastSeen: true,
      isUndated: source.isUndated,
    });
    this.learner = new Learner(this.diagnosis.context, this.store.acquaintances);
    for (const changing of [this.store, this.rehearsed]) changing.subscribe(() => this.schedule());
    recheckMissingOwners(this.store, source);
  }

  start(): void {
    this.source.start(this.store, (connection) => {
      this.connection = connection;
      this.schedule();
    });
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.batch);
    clearTimeout(this.alarm);
    this.source.stop();
  }

  /** Every kind has been live or a known gap, and diagnosed. It stays so while a later kind syncs. */
  isReady(): boolean {
    return this.hasBeenReady;
  }

  /** Whether discovery has ever answered. If not, an empty list would be a lie. */
  wasReached(): boolean {
    return this.connection.state === 'connected' || this.graph.kinds().length > 0;
  }

  /** Also resolves when the connection has failed: `connection` says which. */
  ready(): Promise<void> {
    return this.until(() => this.isReady() || !['connecting', 'connected'].includes(this.connection.state));
  }

  /** Resolves when every detail that has been asked for so far has come, or has failed to. */
  settled(): Promise<void> {
    return this.until(() => this.isSettled());
  }

  /** Answers again if facts that were lacking come soon. */
  async informed<Answer>(answer: () => Answer): Promise<Answer> {
    const first = answer();
    const hasCome = (key: string): boolean => this.store.facts.has(key);
    const lacking = this.diagnosis
      .wants()
      .flatMap((want) => (want.type === 'facts' ? wantKey(want) : []))
      .filter((key) => !hasCome(key));
    if (lacking.length === 0) return first;
    this.passOnWants();
    const deadline = performance.now() + FETCH_PATIENCE_MS;
    await this.until(
      () => lacking.every(hasCome) || this.source.wantsAnswered() || performance.now() > deadline,
    );
    return lacking.some(hasCome) ? answer() : first;
  }

  /** Hears after each batch of changes has been diagnosed. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** It stands still while nothing is heard, or Leases would seem to lapse and Kubernetes to stall. */
  private now(): number {
    const isCutOff =
      this.hasBeenReady &&
      this.connection.state !== 'connected' &&
      this.store.coverage.values().every((scopes) => scopes.values().every(({ state }) => state !== 'live'));
    this.cutOffAt = isCutOff ? (this.cutOffAt ?? this.source.now()) : undefined;
    return this.cutOffAt ?? this.source.now();
  }

  private hasListed(): boolean {
    return this.connection.state === 'connected' && summariseCoverage(this.graph).syncing === 0;
  }

  private isSettled(): boolean {
    this.diagnosis.findings();
    this.passOnWants();
    return this.source.wantsAnswered();
  }

  private passOnWants(): void {
    const [all, { preferredUid }] = [this.diagnosis.wants(), this];
    // Choosing sorts them, and ten thousand stuck objects have one each.
    if (this.asked?.all !== all || this.asked.preferredUid !== preferredUid)
      this.asked = { all, preferredUid, few: withFewQuestions(all, preferredUid) };
    if (!this.stopped) this.source.want(this.asked.few);
  }

  private async until(holds: () => boolean): Promise<void> {
    while (!this.stopped && !holds()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }

  private schedule(): void {
    if (this.batch || this.stopped) return;
    this.batch = setTimeout(
      () => void this.diagnose(),
      Math.max(BATCH_MS, this.restsUntil - performance.now()),
    );
  }

  private async diagnose(): Promise<void> {
    const isSyncing = !this.hasBeenReady && !this.hasListed();
    if (isSyncing && performance.now() - this.diagnosedAt < SYNCING_BATCH_MS) {
      this.batch = undefined;
      this.schedule();
      return;
    }
    const began = performance.now();
    const prepare = (): Promise<void> => inSlices(this.diagnosis.prepare());
    // A page between two slices would undo them, and all the work would be left for one stretch.
    const prepared = isSyncing ? pageTurns.hold(prepare) : prepare();
    // Even after a throw, the next change must be able to schedule another batch.
    await prepared.finally(() => (this.batch = undefined));
    if (this.stopped) return;

    // Ids that were given while kinds were still arriving would differ from one process to the next.
    if (!this.hasBeenReady) this.diagnosis.forgetIds();
    const isSettled = this.isSettled();
    this.hasBeenReady ||= isSettled && this.hasListed();
    for (const listener of this.listeners) listener();
    this.passOnWants();
    this.diagnosedAt = performance.now();
    this.restsUntil = this.diagnosedAt + (this.diagnosedAt - began) * REST_FACTOR;

    const learnAt = isSettled && this.hasListed() ? this.learner.learn() : Infinity;
    const untilChange = Math.max(0, Math.min(learnAt, this.diagnosis.nextChangeAt()) - this.now());
    // A want that fails announces nothing, so until it is ready it keeps looking.
    const sleep =
      this.hasBeenReady || this.connection.state !== 'connected'
        ? Math.min(untilChange, LONGEST_SLEEP_MS)
        : 0;
    clearTimeout(this.alarm);
    this.alarm = setTimeout(() => this.schedule(), sleep).unref();
  }
}
