import { pause } from './waiting';

/** Runs a task at once, and again after each rest, until the signal is aborted. It resolves when the last run has ended. */
export async function repeat(
  rest: number,
  signal: AbortSignal,
  task: () => Promise<void>,
  onError: (error: unknown) => void,
): Promise<void> {
  while (!signal.aborted) {
    await task().catch(onError);
    await pause(rest, signal);
  }
}
