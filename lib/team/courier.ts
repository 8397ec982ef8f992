import type { Notice } from '@/lib/model/history/sighting';
import type { Outbox } from '@/lib/storage/outbox';
import { POST_TIMEOUT_MS, type Webhook } from './webhook';

/** A storm is waited out until it has been quiet for a moment, but not for ever. */
const QUIET_MS = 3_000;
const LONGEST_WAIT_MS = 60_000;
/** The least time between two messages about one cluster. */
const REST_MS = 10_000;
const RETRY_MS = { least: 2_000, most: 300_000 };
export const GIVE_UP_AFTER_MS = 3_600_000;

export interface Delivery {
  outcome: 'posted' | 'failed' | 'dropped';
  count: number;
  why?: string;
}

/** Posts what waits in an outbox as one message, if that is due and no other replica is at it. */
export async function deliver(
  outbox: Outbox,
  post: Webhook,
  compose: (notices: Notice[]) => object,
): Promise<Delivery | undefined> {
  const began = Date.now();
  const waiting = await outbox.waiting(began);
  if (!waiting || (began - waiting.last < QUIET_MS && began - waiting.first < LONGEST_WAIT_MS))
    return undefined;
  const parcels = await outbox.take(began, began + 3 * POST_TIMEOUT_MS);
  const notices = parcels.flatMap((parcel) => parcel.notices);
  if (notices.length === 0) return undefined;

  const refusal = await post(compose(notices));
  const now = Date.now();
  if (!refusal) {
    await outbox.end(parcels, now + REST_MS);
    return { outcome: 'posted', count: notices.length };
  }
  const { why, retryAfter } = refusal;
  const expired = parcels.filter(({ at }) => now - at >= GIVE_UP_AFTER_MS);
  const rest = Math.max(RETRY_MS.least, retryAfter, (now - waiting.first) / 2);
  await outbox.end(expired, now + Math.min(rest, RETRY_MS.most));
  return expired.length > 0
    ? { outcome: 'dropped', count: expired.flatMap((parcel) => parcel.notices).length, why }
    : { outcome: 'failed', count: notices.length, why };
}
