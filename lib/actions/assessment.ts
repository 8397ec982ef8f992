import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { Edit } from '@/lib/model/actions/edit';
import type { Action } from '@/lib/model/actions/action';
import { type Confirmation, confirmationSchema } from '@/lib/model/actions/plan';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import { counted, say, type Sentence } from '@/lib/model/text/sentence';
import type { Judgement } from '@/lib/model/controllers/verdict';

export type ActionOf<Type extends Action['type']> = Action & { type: Type };

/** What a check may read. */
export interface CheckContext {
  diagnosis: Pick<Diagnosis, 'graph' | 'now' | 'judge' | 'blockerOf' | 'findingsOf' | 'loss'>;
  /** Nothing for an object that the viewer may not see, exactly as for one that does not exist. */
  find(uid: string): ObjectRecord | undefined;
  /** The object that had this UID, if the viewer may know that it was deleted. */
  findDeleted(uid: string): Ref | undefined;
  /** False while its kind's watch is down, when the record may be out of date. */
  isCurrent(record: ObjectRecord): boolean;
}

/** By topic, so that a plan for many objects tells each thing once. */
export type Notes = Record<string, Sentence | false | undefined>;

/** What the checks make of an action on one object. */
export interface Assessment {
  /** A refused action may have one too, so that its forecast can show why it is refused. */
  edit?: Edit;
  refusal?: Sentence;
  /** The least that it needs. Any warning makes it at least `click`. */
  confirmation: Confirmation;
  warnings?: Notes;
  consequences?: Notes;
  judgement?: Judgement;
}

export function refused(refusal: Sentence): Assessment {
  return { refusal, confirmation: 'click' };
}

export function strictest(levels: readonly Confirmation[]): Confirmation {
  return confirmationSchema.options.findLast((level) => levels.includes(level)) ?? 'none';
}

export function confirmationOf({ confirmation, warnings = {} }: Assessment): Confirmation {
  return strictest([confirmation, Object.values(warnings).some(Boolean) ? 'click' : 'none']);
}

/** One sentence for each topic, however many objects it holds for. */
export function gather(remarks: readonly (Notes | undefined)[]): Sentence[] {
  const told = remarks.flatMap((remark = {}) =>
    Object.entries(remark).flatMap(([topic, sentence]) => (sentence ? [{ topic, sentence }] : [])),
  );
  return [...Map.groupBy(told, ({ topic }) => topic).values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const isSame = others.every(({ sentence }) => sentence.summary === first.sentence.summary);
    const isOfAll = isSame && others.length + 1 >= remarks.filter(Boolean).length;
    if (others.length === 0 || isOfAll) return [first.sentence];
    return [
      isSame
        ? say`For ${counted(others.length + 1, 'object')}: ${first.sentence}`
        : say`${first.sentence} Likewise for ${counted(others.length, 'more object')}.`,
    ];
  });
}
