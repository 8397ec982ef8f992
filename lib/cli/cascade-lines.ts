import type { Cascade, DeletedObject, ObjectHistory } from '@/lib/model/history/cascade';
import { asTree, HOW_TO_KNOW_WHO, meansOf } from '@/lib/model/history/cascade-words';
import type { Ref } from '@/lib/model/objects/ref';
import { formatDuration } from '@/lib/model/text/duration';
import { counted } from '@/lib/model/text/sentence';
import { plain, section, spoken, styled, wrapped } from './terminal';

const SHOWN_MEMBERS = 60;

export function nameOf({ kind, name }: Ref): string {
  return plain(`${kind}/${name}`);
}

function toSecond(moment: string): string {
  return moment.replace(/\.\d+/, '');
}

function whenOf({ goneAt, earliest }: DeletedObject): string {
  if (goneAt === undefined) return 'is still terminating';
  const ago = `${formatDuration(Date.now() - Date.parse(goneAt))} ago`;
  return earliest === undefined
    ? `was deleted ${ago}, at ${toSecond(goneAt)}`
    : `was deleted between ${toSecond(earliest)} and ${toSecond(goneAt)}, while no watch was live`;
}

function whoLine({ by }: Cascade): string {
  if (!by) return wrapped('  ', `Who deleted it is not known. ${HOW_TO_KNOW_WHO}`);
  return wrapped('  ', `By ${styled('bold', by.user)} ${plain(meansOf(by))}`.trim());
}

/** Why one object went, and the cascade that it went in. */
export function cascadeLines({
  deletion,
  cascade,
  members,
  lives,
}: Omit<ObjectHistory, 'hasAuditEvents'>): string[] {
  if (!deletion || !cascade) return [];
  const { object } = deletion;
  const tree = asTree(members).filter(
    ({ member }, index) => index < SHOWN_MEMBERS || member.object.uid === object.uid,
  );
  const left = cascade.objectCount - tree.filter(({ member }) => member.goneAt).length;
  const where = object.namespace === undefined ? '' : ` in ${plain(object.namespace)}`;
  return [
    wrapped('', `${styled('bold', nameOf(object))}${where} ${whenOf(deletion)}.`),
    wrapped('  ', spoken(deletion.why)),
    ...(cascade.root.uid === object.uid
      ? [whoLine(cascade)]
      : section(`It began with ${nameOf(cascade.root)}`, [
          wrapped('  ', spoken(cascade.why)),
          whoLine(cascade),
        ])),
    ...section(
      `${counted(cascade.objectCount, 'object')} went`,
      members.length < 2
        ? []
        : [
            ...tree.map(({ member, depth }) => {
              const note = [!member.goneAt && 'still terminating', member.unsettled && 'unsettled'].filter(
                Boolean,
              );
              return `${'  '.repeat(depth + 1)}${nameOf(member.object)}  ${styled('dim', note.join(', '))}`.trimEnd();
            }),
            ...(left > 0 ? [`  and ${counted(left, 'more object')}`] : []),
          ],
    ),
    ...section(
      'Other lives of this name',
      lives.map((life) => `  ${plain(life.object.uid)} ${whenOf(life)}`),
    ),
  ];
}
