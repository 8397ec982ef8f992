// A finalizer that is still being added has a controller somewhere, whatever the traces say.
import { perFinalizer, RECENTLY_MS } from '@/lib/graph/context';
import { holderGroupOf } from '@/lib/graph/holder-groups';
import type { Evidence } from '@/lib/model/controllers/verdict';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import { code, say } from '@/lib/model/text/sentence';
import { at } from './controller';
import type { Candidate, Search } from './search';
import { addersIn } from './signature';

/** Of those that got it from a program, and not from a manifest or a restore. */
const newestHolder = perFinalizer(({ graph }, finalizer, groupKind) => {
  let newest: { object: Ref; createdAt: number; adder: string } | undefined;
  for (const record of graph.indexed('livingHolders', finalizer)) {
    const isNewer =
      !newest || (record.createdAt - newest.createdAt || compareRefs(record, newest.object)) > 0;
    const [adder] =
      isNewer && record.groupKind === groupKind ? addersIn(holderGroupOf(record, finalizer)) : [];
    if (adder !== undefined) newest = { object: refOf(record), createdAt: record.createdAt, adder };
  }
  return newest;
});

/** A Lease tells when its holder stopped. Without one, only a holder of the last minutes is surely later. */
export function laterHolderOf({ context, group }: Search, gone: readonly Candidate[]): Evidence | undefined {
  const holder = gone.length > 0 ? newestHolder(context, group.finalizer, group.groupKind) : undefined;
  if (!holder) return undefined;
  const { object, createdAt, adder } = holder;
  const renewals = gone.flatMap(({ elections }) => elections.map(({ touchedAt = Infinity }) => touchedAt));
  const otherSigns = gone.flatMap(({ stoppedAt = 0, right }) => [
    stoppedAt,
    context.graph.object(right?.binding.uid ?? '')?.createdAt ?? 0,
  ]);
  const isLater =
    createdAt > Math.max(...renewals, ...otherSigns) + RECENTLY_MS &&
    (renewals.length > 0 || !context.passed(createdAt + RECENTLY_MS));
  return isLater ? at(createdAt, say`${code(adder, object)} has since added it to ${object}.`) : undefined;
}
