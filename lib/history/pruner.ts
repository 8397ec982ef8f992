import type { Journals, JournalStore } from '@/lib/storage/journal/journals';

const EXPIRY_MS = 60_000;

/** Decides when a journal is pruned. To count a million rows takes a while, so it keeps an estimate. */
export class Pruner {
  /** Not known until something has been added, so that a start does not pay for counting. */
  private size?: number;
  private growth = 0;
  private expiredAt = -Infinity;

  constructor(
    private readonly journals: Journals,
    private readonly limit: number,
  ) {}

  /** By at most this many records. */
  grow(count: number): void {
    this.growth += count;
  }

  async prune({ retention }: JournalStore, now: number): Promise<void> {
    if (performance.now() > this.expiredAt + EXPIRY_MS) {
      this.expiredAt = performance.now();
      // Also of the clusters that are watched no more.
      for (const other of await this.journals.list()) await other.retention.expire(now);
    }
    if (this.growth === 0 || (this.size ?? this.limit) + this.growth <= this.limit) return;
    this.size = await retention.holdTo(this.limit);
    this.growth = 0;
  }
}
