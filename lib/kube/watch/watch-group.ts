import pLimit from 'p-limit';
import type { KubeClient } from '@/lib/kube/connect/client';
import { NoAnswer, statusOf } from '@/lib/kube/connect/errors';

const CONCURRENT_LISTS = 8;
const SHORTEST_WATCH_SECONDS = 10;
const LONGEST_WATCH_SECONDS = 20;
/** No longer, since a gateway answers pings itself, whatever has become of the way behind it. */
const LONGEST_PINGED_SECONDS = 60;
/** Two groups that fall silent within this time share a cause. */
const SHARED_SILENCE = 15_000;
const SHARED_REVOCATION = 10_000;
const RECOVERY_SPREAD = 1_000;

interface Member {
  /** Drops its connection, and is stale until it has another. */
  reconnect(cause: NoAnswer): void;
  /** Begins its watch anew, and stays live. */
  renew(): void;
  /** Cuts its backoff short. */
  retryNow(): void;
}

/** What the watches of one cluster share: a limit on lists, a pace, and news of the connection. */
export class WatchGroup {
  /** Lists wait their turn here. */
  readonly inTurn = pLimit(CONCURRENT_LISTS);
  readonly members = new Set<Member>();
  /** How many lists and watches have failed, and so had to be begun again. Forbidden kinds do not count. */
  restarts = 0;
  private recovery?: NodeJS.Timeout;
  private revokedAt = -Infinity;
  private lastSilence?: { apiGroup: string; at: number };

  /** `onTrouble` hears failures that may be the whole server's, or mean that a kind is no longer served. */
  constructor(
    readonly client: KubeClient,
    private readonly onTrouble: () => void,
  ) {}

  /**
   * Short watches find a frozen connection and a revoked right, neither of which ends an open watch. With many
   * kinds they get longer, so that the server sees at most about four renewals a second; some are always due soon.
   */
  watchSeconds(): number {
    const usual = this.client.pingsStreams ? LONGEST_PINGED_SECONDS : LONGEST_WATCH_SECONDS;
    const longest = Math.max(usual, this.members.size / 2);
    return Math.round(SHORTEST_WATCH_SECONDS + Math.random() * (longest - SHORTEST_WATCH_SECONDS));
  }

  noteFailure(error: unknown): void {
    if (statusOf(error) !== 403) this.restarts++;
    if (statusOf(error) !== 403 && statusOf(error) !== 410) this.onTrouble();
  }

  /** A right is seldom revoked for one kind alone, and the other watches would not hear of it until they end. */
  noteRevocation(): void {
    if (performance.now() - this.revokedAt < SHARED_REVOCATION) return;
    this.revokedAt = performance.now();
    for (const member of this.members) member.renew();
  }

  /** One API group that falls silent may be one sick aggregated server. Two mean that the way to them is at fault. */
  noteSilence(path: string): void {
    const silence = { apiGroup: path.split('/')[2] ?? '', at: performance.now() };
    const earlier = this.lastSilence;
    this.lastSilence = silence;
    if (!earlier || earlier.apiGroup === silence.apiGroup || silence.at - earlier.at > SHARED_SILENCE) return;
    this.lastSilence = undefined;
    this.reconnectAll('The connection to the API server fell silent.');
  }

  private reconnectAll(message: string): void {
    this.client.dropIdleConnections();
    for (const member of this.members) member.reconnect(new NoAnswer(message, 'network', true));
  }

  /** Rights are granted and storms end for many kinds at once, so one recovery is a reason for all to try. */
  noteRecovery(): void {
    this.recovery ??= setTimeout(() => {
      this.recovery = undefined;
      this.retryAll();
    }, RECOVERY_SPREAD).unref();
  }

  retryAll(): void {
    for (const member of this.members) member.retryNow();
  }
}
