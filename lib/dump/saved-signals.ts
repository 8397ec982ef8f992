import { fields, type Json, text } from '@/lib/kube/connect/json';
import { conditionsIn, eventOf } from '@/lib/kube/watch/signals';
import { deletionBegan, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareText } from '@/lib/model/objects/ref';
import { remarkIn } from '@/lib/model/diagnosis/remark';
import type { Signals } from '@/lib/model/diagnosis/signals';
import type { Dump } from './dump';
import type { Budget } from './limits';

/** The conditions of terminating objects and the Warning Events among saved objects, by the UID that they are about. */
export class SavedSignals {
  private readonly conditions = new Map<string, Signals['conditions']>();
  private readonly warnings = new Map<string, Signals['events']>();

  constructor(private readonly budget: Budget) {}

  add(record: ObjectRecord, object: Json): void {
    if (isTerminating(record)) {
      const conditions = conditionsIn(object);
      this.budget.keep(conditions);
      this.conditions.set(record.uid, conditions);
    }
    const uid =
      record.kind === 'Event' &&
      object.type === 'Warning' &&
      text(fields(object.involvedObject ?? object.regarding).uid);
    if (!uid) return;
    const [event, events] = [eventOf(object), this.warnings.get(uid) ?? []];
    this.budget.keep(event);
    events.push(event);
    this.warnings.set(uid, events);
  }

  holdsOf(records: readonly ObjectRecord[], now: number): Dump['holds'] {
    return records.filter(isTerminating).flatMap((record) => {
      const { uid } = record;
      const events = (this.warnings.get(uid) ?? []).sort((a, b) => compareText(b.at, a.at));
      const remark = remarkIn(
        { conditions: this.conditions.get(uid) ?? [], events },
        deletionBegan(record),
        now,
      );
      return remark ? { uid, remark } : [];
    });
  }
}
