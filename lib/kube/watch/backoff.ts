const FIRST_BACKOFF = 250;

/** Doubles with each failure up to `limit`. The jitter keeps those that failed together from retrying together. */
export function backoff(failures: number, limit: number): number {
  return Math.min(limit, FIRST_BACKOFF * 2 ** (failures - 1)) * (0.5 + Math.random() / 2);
}
