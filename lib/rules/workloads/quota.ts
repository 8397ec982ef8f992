// A workload that lacks a Pod may be waiting for room: `Admit` in plugin/pkg/admission/resourcequota and limitranger.
import type { Context } from '@/lib/graph/context';
import { POD } from '@/lib/model/objects/kinds';
import { emptyingSince } from '@/lib/rules/containers/namespace';
import type { WatchEvent } from '@/lib/rules/rule';

const QUOTA = 'ResourceQuota';

/** Whether a Pod that was refused in this object's namespace may now be admitted. */
export function makesRoom(
  context: Context,
  { before: { groupKind, namespace }, after }: WatchEvent,
): boolean {
  if (after || namespace === undefined) return false;
  const isFreed =
    groupKind === POD
      ? context.graph.ofKind(QUOTA, namespace).length > 0
      : [QUOTA, 'LimitRange'].includes(groupKind);
  return isFreed && emptyingSince(context, namespace) === undefined;
}
