const FIRST_BACKOFF = 250;

/** Doubles with each failure up to `limit`. The jitter keeps those that failed together from retrying together. */
export function backoff(failures: number, limit: number): number {
  return Math.min(limit, FIRST_BACKOFF * 2 ** (failures - 1)) * (0.5 + Math.random() / 2);
}

/** Resolves after the delay, or as soon as the signal is aborted. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : milliseconds);
    signal.addEventListener('abort', end);
  });
}
