import type { Change } from '@/lib/model/history/change';
import type { Context } from '@/lib/graph/context';

/** How long after Ownerscope's write the change that it made can be observed. */
const OWN_WRITE_MS = 120_000;
/** How far two replicas' readings of the API server's clock can differ. */
const CLOCK_SLACK_MS = 5_000;

function removes({ finalizersRemoved = [], ownersRemoved = [] }: Change, item: string): boolean {
  return finalizersRemoved.includes(item) || ownersRemoved.some(({ uid }) => uid === item);
}

/** Whether Ownerscope made this change, by removing that finalizer or that owner. One write makes one change. */
export function isOwnChange({ graph }: Context, change: Change, item: string): boolean {
  const { uid } = change.object;
  return graph.ownWrites(uid).some(({ at, finalizer, ownerUid }) => {
    if (finalizer !== item && ownerUid !== item) return false;
    const [nearest] = graph
      .history(uid)
      .filter((other) => removes(other, item) && other.at > at - CLOCK_SLACK_MS)
      .filter((other) => other.inferred === true || other.at < at + OWN_WRITE_MS)
      .sort((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at));
    return nearest === change;
  });
}
