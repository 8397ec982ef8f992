import { isDeepStrictEqual } from 'node:util';
import type { ReadTracker } from './view';
import { type Want, wantKey } from '@/lib/model/source/source';

/** How long a result that nothing depends on is kept, with the details that it asked for. */
const UNUSED_MS = 60_000;

/** Tells apart results that have the same key. Compared by identity. */
type Family = object | string;

interface Memo {
  readonly family: Family;
  readonly key: string;
  readonly compute: () => unknown;
  value: unknown;
  /** `suspect`: something that it used may have changed. */
  state: 'fresh' | 'suspect' | 'outdated';
  /** While it is suspect because of just one of its sources: that one. */
  soleSuspect: Memo | undefined;
  /** Each once, in the order in which it was first read. */
  topics: string[];
  sources: Memo[];
  readonly dependents: Set<Memo>;
  usedAt: number;
}

/** A Set or Map is an index, which costs more to compare than its readers cost to run again. */
function isSame(a: unknown, b: unknown): boolean {
  return !(a instanceof Set || a instanceof Map) && isDeepStrictEqual(a, b);
}

/** False if it was a member already. */
function joins(members: Set<Memo>, memo: Memo): boolean {
  const { size } = members;
  return members.add(memo).size > size;
}

/**
 * Remembers results with the topics, results and deadlines that they read, and recomputes one only when it is asked
 * for after one of those changed. A result that comes out equal keeps its identity and disturbs nothing above it.
 */
export class Memos implements ReadTracker {
  private readonly families = new Map<Family, Map<string, Memo>>();
  private readonly readers = new Map<string, Set<Memo>>();
  private readonly wanted = new Map<string, Want>();
  private listedWants?: readonly Want[];
  private readonly deadlines = new Map<Memo, number>();
  private readonly pinned = new Set<Family>();
  private nextDeadline = Infinity;
  private current: Memo | undefined;
  private instant = 0;
  private sweptAt = 0;

  constructor(private readonly clock: () => number) {}

  /** `compute` may depend only on `key` and on what it reads through this tracker. */
  get<Value>(family: Family, key: string, compute: () => Value): Value {
    const reader = this.current;
    if (!reader) this.advance();
    let memos = this.families.get(family);
    if (!memos) this.families.set(family, (memos = new Map<string, Memo>()));
    let memo = memos.get(key);
    if (!memo) {
      memo = {
        family,
        key,
        compute,
        value: undefined,
        state: 'outdated',
        soleSuspect: undefined,
        topics: [],
        sources: [],
        dependents: new Set(),
        usedAt: 0,
      };
      memos.set(key, memo);
    }
    this.refresh(memo);
    memo.usedAt = this.instant;
    if (reader && joins(memo.dependents, reader)) reader.sources.push(memo);
    return memo.value as Value;
  }

  isFresh(family: Family, key: string): boolean {
    this.advance();
    return this.families.get(family)?.get(key)?.state === 'fresh';
  }

  /** Keeps a family's results however long nobody asks for them, until it is forgotten. */
  pin(family: Family): void {
    this.pinned.add(family);
  }

  forget(family: Family): void {
    this.pinned.delete(family);
    for (const memo of this.families.get(family)?.values() ?? []) this.dropIfUnread(memo);
  }

  /** Whether that moment has come. If not, the reader is recomputed when it does. */
  passed(moment: number): boolean {
    if (!this.current) return this.clock() >= moment;
    if (this.instant >= moment) return true;
    if (moment === Infinity) return false;
    this.deadlines.set(this.current, Math.min(moment, this.deadlines.get(this.current) ?? Infinity));
    this.nextDeadline = Math.min(moment, this.nextDeadline);
    return false;
  }

  read(topic: string): void {
    if (!this.current) return;
    let readers = this.readers.get(topic);
    if (!readers) this.readers.set(topic, (readers = new Set()));
    if (joins(readers, this.current)) this.current.topics.push(topic);
  }

  want(want: Want): void {
    if (!this.current) return;
    this.wanted.set(wantKey(want), want);
    this.listedWants = undefined;
  }

  invalidate(topic: string): void {
    const readers = this.readers.get(topic);
    if (readers) for (const memo of readers) this.mark(memo);
  }

  /** The very same list until it changes. */
  wants(): readonly Want[] {
    return (this.listedWants ??= [...this.wanted.values()]);
  }

  /** The earliest moment at which a result can change with no event. */
  nextChangeAt(): number {
    return this.nextDeadline;
  }

  /** Without a `source`, what it read itself has changed. */
  private mark(memo: Memo, source?: Memo): void {
    const wasFresh = memo.state === 'fresh';
    if (memo.state !== 'outdated') memo.state = source ? 'suspect' : 'outdated';
    memo.soleSuspect = wasFresh || memo.soleSuspect === source ? source : undefined;
    if (wasFresh) for (const dependent of memo.dependents) this.mark(dependent, memo);
  }

  private refresh(memo: Memo): void {
    if (memo.state === 'fresh') return;
    const suspects = memo.soleSuspect ? [memo.soleSuspect] : memo.sources;
    for (const source of memo.state === 'suspect' ? suspects : []) {
      this.refresh(source);
      if (memo.state === 'outdated') break;
    }
    if (memo.state === 'outdated') this.recompute(memo);
    memo.state = 'fresh';
    memo.soleSuspect = undefined;
  }

  private recompute(memo: Memo): void {
    const reader = this.current;
    this.unlink(memo);
    this.current = memo;
    try {
      const value = memo.compute();
      if (isSame(value, memo.value)) return;
      memo.value = value;
      for (const dependent of memo.dependents) dependent.state = 'outdated';
    } finally {
      this.current = reader;
    }
  }

  private unlink(memo: Memo): void {
    for (const topic of memo.topics) {
      const readers = this.readers.get(topic);
      readers?.delete(memo);
      if (readers?.size !== 0) continue;
      this.readers.delete(topic);
      if (this.wanted.delete(topic)) this.listedWants = undefined;
    }
    for (const source of memo.sources) source.dependents.delete(memo);
    memo.topics = [];
    memo.sources = [];
    this.deadlines.delete(memo);
  }

  /** Time stands still within one question, so that all its parts agree. */
  private advance(): void {
    this.instant = this.clock();
    if (this.instant >= this.nextDeadline) {
      this.nextDeadline = Infinity;
      for (const [memo, deadline] of this.deadlines) {
        if (deadline <= this.instant) this.mark(memo);
        else this.nextDeadline = Math.min(deadline, this.nextDeadline);
      }
    }
    if (Math.abs(this.instant - this.sweptAt) < UNUSED_MS / 4) return;
    this.sweptAt = this.instant;
    for (const [family, memos] of this.families) {
      if (this.pinned.has(family)) continue;
      for (const memo of memos.values()) if (this.instant - memo.usedAt > UNUSED_MS) this.dropIfUnread(memo);
    }
  }

  private dropIfUnread(memo: Memo): void {
    if (memo.dependents.size > 0) return;
    this.unlink(memo);
    const memos = this.families.get(memo.family);
    memos?.delete(memo.key);
    if (memos?.size === 0) this.families.delete(memo.family);
  }
}
