const SLICE_MS = 15;

/** Long work that yields wherever it may be interrupted. */
export type Steps<Result = void> = Generator<unknown, Result>;

/** Lets requests and watch events have their turn between slices of the work. It rejects once `signal` aborts. */
export async function inSlices<Result>(steps: Steps<Result>, signal?: AbortSignal): Promise<Result> {
  signal?.throwIfAborted();
  let pauseAt = performance.now() + SLICE_MS;
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    if (performance.now() < pauseAt) continue;
    await new Promise((resolve) => setImmediate(resolve));
    signal?.throwIfAborted();
    pauseAt = performance.now() + SLICE_MS;
  }
}

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}
