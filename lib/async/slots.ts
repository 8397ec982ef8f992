import pLimit from 'p-limit';
import { within } from './waiting';

/** Runs at most `count` pieces of work at a time. One that outlasts `patience` goes on, but no longer counts. */
export function slots(
  count: number,
  patience: number,
): <Value>(work: () => Promise<Value>) => Promise<Value> {
  const limit = pLimit(count);
  return async (work) => {
    const { result } = await limit(async () => {
      const begun = work();
      await within(patience, begun);
      return { result: begun };
    });
    return result;
  };
}
