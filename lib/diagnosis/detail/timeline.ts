import { type Context, isoTime } from '@/lib/graph/context';
import { isOwnChange } from '@/lib/diagnosis/own-writes';
import type { Change } from '@/lib/model/history/change';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { FOREGROUND, ORPHAN } from '@/lib/model/objects/finalizers';
import {
  deletionBegan,
  isTerminating,
  type ObjectRecord,
  type OwnerReference,
} from '@/lib/model/objects/record';
import { code, listed, say, type Sentence } from '@/lib/model/text/sentence';

const SHOWN_ENTRIES = 50;

function deletionEntry({
  object,
  finalizersAdded = [],
}: Pick<Change, 'object' | 'finalizersAdded'>): Sentence {
  if (finalizersAdded.includes(FOREGROUND)) return say`${object} deleted in the foreground`;
  return finalizersAdded.includes(ORPHAN)
    ? say`${object} deleted, orphaning its dependents`
    : say`${object} began terminating`;
}

function entriesOf(context: Context, change: Change, isAlone: boolean): Sentence[] {
  const { object, manager, statusTaken } = change;
  if (change.removed) return [say`${object} left the cluster`];
  if (change.deletionBegan) return [deletionEntry(change)];
  const by = manager ? say` by ${code(manager, object)}` : '';
  const byRemover = (item: string): Sentence | string =>
    isOwnChange(context, change, item) ? ' through Ownerscope' : by;
  const [to, from] = isAlone ? ['', ''] : [say` to ${object}`, say` from ${object}`];
  const owner = ({ kind, name }: OwnerReference): Sentence => say`Owner ${code(`${kind} ${name}`, object)}`;
  const fields = listed(statusTaken?.fields.map((field) => code(`status.${field}`, object)) ?? []);
  return [
    ...(change.ownersAdded ?? []).map((reference) => say`${owner(reference)} added${to}${by}`),
    ...(change.ownersRemoved ?? []).map(
      (reference) => say`${owner(reference)} removed${from}${byRemover(reference.uid)}`,
    ),
    ...(change.finalizersAdded ?? []).map((name) => say`${code(name, object)} added${to}${by}`),
    ...(change.finalizersRemoved ?? []).map(
      (name) => say`${code(name, object)} removed${from}${byRemover(name)}`,
    ),
    ...(statusTaken ? [say`${fields} of ${code(statusTaken.from, object)} overwritten${by}`] : []),
  ];
}

/** What was observed, with what the objects' own timestamps add. */
export function timelineOf(
  context: Context,
  subject: ObjectRecord,
  related: ObjectRecord[],
): Detail['timeline'] {
  const entries = [subject, ...related].flatMap((record) => {
    const changes = context.graph
      .history(record.uid)
      .filter((change) => record === subject || !change.statusTaken);
    const observed = changes
      .filter((change) => !(change.deletionBegan && change.inferred))
      .flatMap((change) =>
        entriesOf(context, change, related.length === 0).map((sentence) => ({ at: change.at, sentence })),
      );
    if (!isTerminating(record) || changes.some((change) => change.deletionBegan && !change.inferred))
      return observed;
    return [
      ...observed,
      {
        at: deletionBegan(record),
        sentence: deletionEntry({ object: record, finalizersAdded: [...record.finalizers] }),
      },
    ];
  });
  return [
    { at: subject.createdAt, sentence: say`${subject} created` },
    ...entries.sort((a, b) => a.at - b.at),
  ]
    .slice(-SHOWN_ENTRIES)
    .map(({ at, sentence }) => ({ ...sentence, at: isoTime(at) }));
}
