import type { CoverageState } from '@/lib/model/source/coverage';
import { messageOf } from '@/lib/model/errors/problem';
import { pause } from '@/lib/async/waiting';
import { backoff } from './backoff';
import { NoAnswer, Refusal, statusOf } from '@/lib/kube/connect/errors';
import { fields, type Json, text } from '@/lib/kube/connect/json';
import { type Collection, LIMIT_ONE, listPages, readPage } from './list';
import { Watch, type WatchEvent } from './watch';
import type { WatchGroup } from './watch-group';

const MAX_BACKOFF = 30_000;
/** A first list may fail this often before the kind is called failed. */
const FIRST_ATTEMPTS = 3;
/** After a break, a watch this short must run to its end. That shows that it works, and that it has caught up. */
const PROOF_SECONDS = 1;
/** One that brings this many events may have ended with more to replay, and is repeated. */
const BACKLOG = 100;
const MOST_PROOFS = 5;
/** A refusal comes sooner than this, so a watch that a fresh list leads to is then taken to be open. */
const PRESUMED_OPEN = 1_000;
/** Gone, forbidden, or answered from a version that no longer exists: only a new list can tell what is there. */
const NEEDS_LIST = [400, 403, 404, 405, 410];

export interface ReflectorStore {
  put(object: Json): void;
  remove(object: Json): void;
  /** Ends a list: whatever else was put has gone. */
  keepOnly(uids: ReadonlySet<string>): void;
  /** After `forbidden`, nothing that was put is known to exist any more. */
  setState(state: CoverageState, message?: string): void;
}

/** Keeps a store equal to one collection, by list and watch, and says truthfully whether it is. Never gives up. */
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
    private readonly store: ReflectorStore,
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

  /** Begins a live watch anew, which replays whatever a frozen one has swallowed. */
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
    const isFresh = await this.group.inTurn(async () => {
      signal.throwIfAborted();
      if (this.lostServer && (await this.hasGoneBack(signal))) this.resourceVersion = undefined;
      this.lostServer = false;
      if (this.resourceVersion !== undefined) return false;
      await this.list(signal);
      return true;
    });
    this.phase = 'watching';
    // A watch that keeps failing may answer 200 first each time, and must not flicker to live.
    const needsProof = this.state !== 'syncing' && (!isFresh || this.failures > 1);
    if (needsProof) await this.catchUp(signal);
    for (let isProven = needsProof; ; isProven = true) {
      const goLive = (): void => this.setState('live');
      const presumption = isProven ? undefined : setTimeout(goLive, PRESUMED_OPEN);
      if (isProven) {
        goLive();
        this.failures = 0;
      }
      await this.watchFor(this.group.watchSeconds(), signal, goLive).finally(() => clearTimeout(presumption));
    }
  }

  private async catchUp(signal: AbortSignal): Promise<void> {
    for (let proofs = 0; proofs < MOST_PROOFS; proofs++) {
      if ((await this.watchFor(PROOF_SECONDS, signal, () => undefined)) < BACKLOG) return;
    }
  }

  /** After etcd is restored or the cluster replaced, our version lies in the future, and a watch from it just hangs. */
  private async hasGoneBack(signal: AbortSignal): Promise<boolean> {
    if (this.resourceVersion === undefined) return false;
    const page = await readPage(this.group.client, { ...this.collection, ...LIMIT_ONE }, signal);
    return Number(page.resourceVersion) < Number(this.resourceVersion);
  }

  private async list(signal: AbortSignal): Promise<void> {
    const uids = new Set<string>();
    let listedAt = '';
    for await (const page of listPages(this.group.client, this.collection, signal)) {
      signal.throwIfAborted();
      listedAt = page.resourceVersion;
      if (page.startsOver) uids.clear();
      for (const object of page.objects) {
        const uid = text(fields(object.metadata).uid);
        if (uid === undefined) continue;
        uids.add(uid);
        this.store.put(object);
      }
    }
    this.store.keepOnly(uids);
    this.resourceVersion = listedAt;
    this.hasListed = true;
  }

  /** Resolves to the number of events. */
  private async watchFor(seconds: number, signal: AbortSignal, onOpen: () => void): Promise<number> {
    signal.throwIfAborted();
    let events = 0;
    const onEvent = ({ type, object }: WatchEvent): void => {
      events++;
      const { uid, resourceVersion } = fields(object.metadata);
      if (type === 'DELETED') this.store.remove(object);
      else if (type !== 'BOOKMARK' && text(uid)) this.store.put(object);
      this.resourceVersion = text(resourceVersion) ?? this.resourceVersion;
    };
    const { resourceVersion = '' } = this;
    this.watch = new Watch(this.group.client, this.collection, {
      resourceVersion,
      seconds,
      signal,
      onOpen,
      onEvent,
    });
    await this.watch.done;
    return events;
  }

  private fail(error: unknown): void {
    const status = statusOf(error);
    const message = messageOf(error);
    this.failures++;
    this.group.noteFailure(error);
    const isTimeout = error instanceof NoAnswer && error.reason === 'timeout';
    if (isTimeout && this.state === 'live') this.group.noteSilence(this.collection.path);
    if ((status === 401 || status === 403) && this.state === 'live') this.group.noteRevocation();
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
    this.store.setState(state, message);
  }
}
