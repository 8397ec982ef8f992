import { causeOf } from './cause';
import type { Cause } from '@/lib/model/finding';
import type { ObjectRecord } from '@/lib/model/record';
import { kindNameOf } from '@/lib/model/ref';
import { listed, plural, say, type Sentence } from '@/lib/model/sentence';

/** One thing that a deletion waits for: another deletion, or a cause. `finalizer` is the entry that is held for it. */
export type Wait = { finalizer?: string } & (
  { on: 'object'; object: ObjectRecord } | { on: 'cause'; cause: Cause }
);

export function onObject(object: ObjectRecord): Wait {
  return { on: 'object', object };
}

export function onCause(cause: Cause): Wait {
  return { on: 'cause', cause };
}

export function inProgress(record: ObjectRecord, summary: Sentence): Wait {
  return onCause(causeOf('in-progress', record, summary, { advice: say`Wait.` }));
}

export function unseen(record: ObjectRecord, groupKinds: string[]): Wait {
  const names = listed(groupKinds.map((kind) => (kind.includes('/') ? kind : plural(kindNameOf(kind)))));
  return onCause(
    causeOf(
      'unseen',
      record,
      say`${record} may be waiting for something that cannot be seen from here: ${names}.`,
      {
        advice: say`Close that gap in coverage, or look for those objects with wider rights. Do not force it meanwhile.`,
      },
    ),
  );
}
