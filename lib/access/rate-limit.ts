import { lruOf } from '@/lib/model/lru';

/** Opening a page asks for many things at once. */
const BURST_SECONDS = 5;

/** A token bucket for each client. */
export class RateLimit {
  private readonly buckets = lruOf<{ tokens: number; at: number }>(10_000);

  /** A rate of 0 is no limit. */
  constructor(readonly perSecond: number) {}

  admits(client: string, now = performance.now()): boolean {
    if (this.perSecond === 0) return true;
    const full = this.perSecond * BURST_SECONDS;
    const last = this.buckets.get(client) ?? { tokens: full, at: now };
    const tokens = Math.min(full, last.tokens + ((now - last.at) / 1000) * this.perSecond);
    this.buckets.set(client, { tokens: tokens >= 1 ? tokens - 1 : tokens, at: now });
    return tokens >= 1;
  }
}
