import { BATCH_HEADER, RESULT_LINES } from '@/lib/model/api/actions';
import type { Result } from '@/lib/model/actions/plan';

/** Carries out a confirmed action, telling each result as it comes. */
export type Run<Line = Result> = (onLine: (line: Line) => void, signal?: AbortSignal) => Promise<void>;

/** Closing the answer cancels the rest, so that cancelling needs no second request to find the same replica. */
export function resultLines<Line>(run: Run<Line>, closed: AbortSignal, batch: string | undefined): Response {
  const cancelled = new AbortController();
  const signal = AbortSignal.any([closed, cancelled.signal]);
  const lines = new ReadableStream<string>({
    start(controller) {
      // Headers wait for the first chunk.
      controller.enqueue('\n');
      const tell = (line: Line): void => {
        if (!signal.aborted) controller.enqueue(`${JSON.stringify(line)}\n`);
      };
      run(tell, signal).then(
        () => !cancelled.signal.aborted && controller.close(),
        (error: unknown) => controller.error(error),
      );
    },
    cancel: () => cancelled.abort(),
  });
  return new Response(lines.pipeThrough(new TextEncoderStream()), {
    headers: {
      'content-type': RESULT_LINES,
      'cache-control': 'no-store, no-transform',
      'x-accel-buffering': 'no',
      ...(batch && { [BATCH_HEADER]: batch }),
    },
  });
}
