import { isDeployerDeparture, recurrenceKey } from '@/lib/graph/history';
import type { GraphStore } from '@/lib/graph/store';
import type { Change } from '@/lib/model/history/change';
import { finalizersOf } from '@/lib/model/objects/record';
import type { Tier } from '@/lib/storage/history-store';

function isPlainDeletion(change: Change): boolean {
  const { ownersAdded, finalizersAdded, finalizersRemoved, statusTaken } = change;
  const ownersRemoved = change.removed ? undefined : change.ownersRemoved;
  return !(ownersAdded ?? ownersRemoved ?? finalizersAdded ?? finalizersRemoved ?? statusTaken);
}

/** How a change is kept, or nothing if it is not. Ask as it is observed, while the store still holds the object. */
export function tierOf(change: Change, { history, records }: GraphStore): Tier | undefined {
  const { uid } = change.object;
  // An object that only dropped out of a list may come back, as when an aggregated API is registered again.
  if (change.removed && change.inferred) return undefined;
  if (history.contested.has(uid) || history.departedWorkloads.has(uid)) return 'evidence';
  if (change.ownerless && history.recurrences.has(recurrenceKey(change))) return 'evidence';
  if (isDeployerDeparture(change)) return 'evidence';

  // Most of a cluster's churn is Pods that go with nothing to hold them up and nothing to leave behind.
  const record = records.byUid.get(uid);
  const isRoutine =
    history.of(uid).every(isPlainDeletion) &&
    (!record || finalizersOf(record).length === 0) &&
    !records.index('dependents').has(uid);
  return isRoutine ? undefined : 'timeline';
}
