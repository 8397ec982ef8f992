import type { CoverageState } from '@/lib/model/coverage';
import { messageOf } from '@/lib/model/problem';
import { NoAnswer, Refusal, statusOf } from './errors';
import { fields, type Json, text } from './json';
import { type Collection, GLANCE, listPages, readPage } from './list';
import { backoff, pause } from './pause';
import { openWatch, PATIENCE, type Watch } from './watch';
import type { WatchGroup } from './watch-group';

const MAX_BACKOFF = 30_000;
/** A first list may fail this often before the kind is called failed. */
const FIRST_ATTEMPTS = 3;
/** A resumed watch has caught up when it has paused this long, or at the latest after `MAX_CATCH_UP`. */
const CATCH_UP_PAUSE = 200;
const MAX_CATCH_UP = 2_000;
/** A watch that ends sooner than this did not really work, and is not reopened at once. */
const SOUND_WATCH = 1_000;
/** Gone, forbidden, or answered from a version that no longer exists: only a new list can tell what is there. */
const NEEDS_LIST = [400, 403, 404, 405, 410];

export interface Mirror {
  put(object: Json): void;
  remove(object: Json): void;
  /** Ends a list: whatever else was put has gone. */
  keepOnly(uids: ReadonlySet<string>): void;
  /** After `forbidden`, nothing that was put is known to exist any more. */
  setState(state: CoverageState, message?: string): void;
}

/** Keeps a mirror equal to one collection, by list and watch, and says truthfully whether it is. Never gives up. */
export class Reflector {
  private state: CoverageState = 'syncing';
  /** Where the next watch starts. Without it, a list is needed. */
  private resourceVersion?: string;
  private hasListed = false;
  private lostServer = false;
  private failures = 0;
  private phase: 'listing' | 'watching' | 'waiting' = 'listing';
  private watch?: Watch;
  private attempt = new AbortController();
  private readonly stopped = new AbortController();

  constructor(
    private readonly group: WatchGroup,
    private readonly collection: Collection,
    private readonly mirror: Mirror,
  ) {
    group.members.add(this);
    void this.run();
  }

  stop(): void {
    this.group.members.delete(this);
    this.stopped.abort();
    this.attempt.abort();
  }

  reconnect(cause: NoAnswer): void {
    if (this.state === 'live') this.attempt.abort(cause);
  }

  /** Moves a live watch to a new connection, which replays whatever a frozen one has swallowed. */
  renew(): void {
    if (this.state === 'live') this.watch?.endEarly();
  }

  retryNow(): void {
    if (this.phase === 'waiting') this.attempt.abort();
  }

  private isStopped(): boolean {
    return this.stopped.signal.aborted;
  }

  private async run(): Promise<void> {
    while (!this.isStopped()) {
      const { signal } = (this.attempt = new AbortController());
      try {
        await this.follow(signal);
      } catch (thrown) {
        if (this.isStopped()) return;
        const error: unknown = signal.aborted ? signal.reason : thrown;
        this.attempt.abort();
        this.fail(error);
        await this.wait(error);
      }
    }
  }

  private async follow(signal: AbortSignal): Promise<never> {
    let isResumed = false;
    let watch = await this.group.inTurn(async () => {
      signal.throwIfAborted();
      this.phase = 'listing';
      if (this.lostServer && (await this.hasGoneBack(signal))) this.resourceVersion = undefined;
      this.lostServer = false;
      if (this.resourceVersion === undefined) await this.list(signal);
      else isResumed = true;
      return this.open(signal);
    });
    for (;;) {
      const began = performance.now();
      await this.read(watch, isResumed, signal);
      if (performance.now() - began < SOUND_WATCH)
        throw new NoAnswer('The watch ended at once.', 'network', true);
      // The short gap between two watches loses nothing, but a renewal that hangs must not pass for live.
      const overdue = setTimeout(() => this.setState('stale', 'The API server is slow to answer.'), PATIENCE);
      watch = await this.open(signal).finally(() => clearTimeout(overdue));
      isResumed = this.state !== 'live';
    }
  }

  /** After etcd is restored or the cluster replaced, our version lies in the future, and a watch from it just hangs. */
  private async hasGoneBack(signal: AbortSignal): Promise<boolean> {
    if (this.resourceVersion === undefined) return false;
    const page = await readPage(this.group.client, { ...this.collection, ...GLANCE }, signal);
    return Number(page.resourceVersion) < Number(this.resourceVersion);
  }

  private async list(signal: AbortSignal): Promise<void> {
    const uids = new Set<string>();
    let listedAt = '';
    for await (const { objects, resourceVersion } of listPages(this.group.client, this.collection, signal)) {
      signal.throwIfAborted();
      listedAt = resourceVersion;
      for (const object of objects) {
        const uid = text(fields(object.metadata).uid);
        if (uid === undefined) continue;
        uids.add(uid);
        this.mirror.put(object);
      }
    }
    this.mirror.keepOnly(uids);
    this.resourceVersion = listedAt;
    this.hasListed = true;
  }

  private open(signal: AbortSignal): Promise<Watch> {
    this.phase = 'watching';
    const from = { resourceVersion: this.resourceVersion ?? '', seconds: this.group.watchSeconds(), signal };
    return openWatch(this.group.client, this.collection, from);
  }

  /** A resumed watch answers 200 before it replays what was missed, or says that it cannot. */
  private async read(watch: Watch, isResumed: boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.watch = watch;
    const caughtUpBy = performance.now() + MAX_CATCH_UP;
    // A watch that failed before may again answer 200 and then fail, and must not flicker to live each time.
    const isProven = !isResumed && this.failures <= 1;
    const catchUp = isProven ? undefined : setTimeout(() => this.setState('live'), CATCH_UP_PAUSE);
    const sound = setTimeout(() => (this.failures = 0), SOUND_WATCH);
    if (isProven) this.setState('live');
    try {
      await watch.read(({ type, object }) => {
        signal.throwIfAborted();
        const { uid, resourceVersion } = fields(object.metadata);
        if (type === 'DELETED') this.mirror.remove(object);
        else if (type !== 'BOOKMARK' && text(uid)) this.mirror.put(object);
        this.resourceVersion = text(resourceVersion) ?? this.resourceVersion;
        if (this.state !== 'live' && performance.now() < caughtUpBy) catchUp?.refresh();
      });
    } finally {
      this.watch = undefined;
      clearTimeout(catchUp);
      clearTimeout(sound);
    }
  }

  private fail(error: unknown): void {
    const status = statusOf(error);
    const message = messageOf(error);
    this.failures++;
    this.group.noteFailure(this.collection.path, error);
    const isTimeout = error instanceof NoAnswer && error.reason === 'timeout';
    if (isTimeout || (this.failures > 1 && status !== 429)) this.lostServer = true;
    const isUnexpected = !(error instanceof Refusal || error instanceof NoAnswer);
    if (isUnexpected || NEEDS_LIST.includes(status ?? 0) || message.includes('Too large resource version')) {
      this.resourceVersion = undefined;
    }
    if (status === 403 && this.phase === 'listing') {
      this.hasListed = false;
      this.setState('forbidden', message);
    } else if (this.state === 'syncing' && this.failures < FIRST_ATTEMPTS) this.setState('syncing', message);
    else this.setState(this.hasListed ? 'stale' : 'failed', message);
  }

  private async wait(error: unknown): Promise<void> {
    if (error instanceof Refusal && error.retryAfter) await pause(error.retryAfter, this.stopped.signal);
    if (this.isStopped()) return;
    this.phase = 'waiting';
    this.attempt = new AbortController();
    // A right is not granted within milliseconds, and each refusal is a line in the cluster's audit log.
    const failures = this.failures + (this.state === 'forbidden' ? 4 : 0);
    await pause(backoff(failures, MAX_BACKOFF), this.attempt.signal);
    this.phase = 'listing';
  }

  private setState(state: CoverageState, message?: string): void {
    if (this.isStopped() || (state === 'live' && this.state === 'live')) return;
    if (state === 'live' && this.failures > 1) this.group.noteRecovery();
    this.state = state;
    this.mirror.setState(state, message);
  }
}
