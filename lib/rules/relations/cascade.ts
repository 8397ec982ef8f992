// A controller that deletes its children itself keeps its finalizer until they have gone, as Cluster API's do.
import type { Context } from '@/lib/graph/context';
import { TOOLS } from '@/lib/model/relations/manages';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { onObject, type Wait } from '@/lib/rules/wait';
import { managedBy } from './manages';

/** The collector leaves the dependents of an owner that is still there alone, so their deletion is the controller's doing. */
export function cascadeWaits(context: Context, holder: ObjectRecord): Wait[] {
  const managed = TOOLS.flatMap((tool) => (tool.pruning ? [] : managedBy(context, holder, tool)));
  return [...new Set([...context.graph.dependents(holder.uid), ...managed])]
    .filter((record) => isTerminating(record) && record.uid !== holder.uid)
    .sort(compareRefs)
    .map(onObject);
}
