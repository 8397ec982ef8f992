/** `setTimeout` fires at once for anything longer. */
export const LONGEST_TIMER = 2 ** 31 - 1;

/** Resolves after the delay, or as soon as the signal is aborted. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : Math.min(milliseconds, LONGEST_TIMER));
    signal.addEventListener('abort', end);
  });
}

/** Settles as `work` does, or resolves to nothing when the time is up. The work is not cancelled. */
export function within<Value>(
  milliseconds: number,
  work: Promise<Value> | undefined,
): Promise<Value | undefined> {
  const settled = new AbortController();
  const timeUp = pause(milliseconds, settled.signal).then(() => undefined);
  return Promise.race([work, timeUp]).finally(() => settled.abort());
}
