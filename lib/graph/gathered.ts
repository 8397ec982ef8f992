import type { Steps } from '@/lib/async/steps';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { type Context, memoized } from './context';
import type { IndexName } from './index-keys';

export interface Gathered<Item> {
  /** In no promised order. */
  all: (context: Context) => Item[];
  /** Does the work of `all` in steps. */
  prepare: (context: Context) => Steps;
}

/** What is found on each record of an index. It is kept by key, so a change visits only the records under its own. */
export function gathered<Item>(
  index: IndexName,
  find: (context: Context, record: ObjectRecord) => Item | undefined,
): Gathered<Item> {
  const under = memoized((context, key) =>
    context.graph
      .indexed(index, key)
      .map((record) => find(context, record))
      .filter((item) => item !== undefined),
  );
  const compute = (context: Context): Item[] =>
    context.graph
      .indexKeys(index)
      .sort()
      .flatMap((key) => under(context, key));
  return {
    all: memoized(compute),
    *prepare(context) {
      if (context.memos.isFresh(compute, '')) return;
      for (const key of context.graph.indexKeys(index)) yield under(context, key);
    },
  };
}
