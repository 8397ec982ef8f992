import { setTimeout as sleep } from 'node:timers/promises';
import { isApplied, type Write } from '@/lib/model/actions/edit';
import type { AuditResult, Ownership } from '@/lib/model/actions/audit';
import { finalizersOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say, type Sentence } from '@/lib/model/text/sentence';
import type { ApiServer } from '@/lib/kube/write/api-server';

/** Before each read. A request whose answer was lost may still be on its way. */
const PAUSES_MS = [0, 250, 750, 2000];

export function ownershipOf(record: ObjectRecord): Ownership {
  return {
    owners: [...record.owners],
    finalizers: [...finalizersOf(record)],
    terminating: isTerminating(record),
  };
}

function tookEffect({ target, edit }: Write, after: ObjectRecord | undefined): boolean {
  if (!after) return true;
  if (edit.type === 'update') return isApplied(after, edit);
  return isTerminating(after) && (!isTerminating(target) || after.resourceVersion !== target.resourceVersion);
}

function success({ target, edit }: Write, after: ObjectRecord | undefined): Sentence {
  if (edit.type === 'delete') return after ? say`${target} is being deleted.` : say`${target} is gone.`;
  const change =
    edit.dropFinalizer === undefined ? say`Updated ${target}` : say`Removed the finalizer from ${target}`;
  if (!after) return say`${change}, which is now gone.`;
  return isTerminating(after) ? say`${change}, which is still terminating.` : say`${change}.`;
}

/** Learns what a write did from the object itself. `lost` says why its answer tells nothing. */
export async function readBack(api: ApiServer, write: Write, lost?: Sentence): Promise<AuditResult> {
  const { target } = write;
  let seen: Ownership | undefined;
  for (const pause of PAUSES_MS) {
    if (pause > 0) await sleep(pause);
    const named = await api.read(target).catch(() => null);
    if (named === null) continue;
    const after = named?.uid === target.uid ? named : undefined;
    seen = after && ownershipOf(after);
    if (tookEffect(write, after))
      return { outcome: 'done', message: success(write, after).summary, after: seen ?? null };
    if (lost) continue;
    const culprit =
      write.edit.type === 'delete'
        ? 'It was being deleted already.'
        : 'A mutating webhook or a controller undid the change.';
    const message = say`The API server accepted the write, but ${target} is as it was. ${culprit}`.summary;
    return { outcome: 'no-effect', message, after: seen };
  }
  const doubt = seen ? 'has not changed so far, but the write may still arrive' : 'could not be read back';
  const message = say`${lost ?? 'The API server accepted the write.'} ${target} ${doubt}. Look at it before trying again.`;
  return { outcome: 'unknown', message: message.summary, after: seen };
}
