import { compareRefs } from '@/lib/model/objects/ref';
import type { Want } from '@/lib/model/source/source';

const MOST_OF_A_TYPE = 24;

type Question = Exclude<Want, { type: 'facts' }>;

function spread(questions: Question[], preferredUid: string | undefined): Question[] {
  const alike = Map.groupBy(
    questions.sort((a, b) => compareRefs(a.object, b.object)),
    (one) =>
      `${one.object.kind} ${one.object.namespace ?? ''} ${one.type === 'probe' ? one.operation : one.finalizer}`,
  );
  return [...alike.values()]
    .flatMap((group) =>
      group.map((question, rank) => ({ question, rank: question.object.uid === preferredUid ? -1 : rank })),
    )
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_OF_A_TYPE)
    .map(({ question }) => question);
}

/** A few questions for each kind and namespace tell nearly as much as one for every object. */
export function withFewQuestions(wants: readonly Want[], preferredUid?: string): Want[] {
  const questions = Map.groupBy(
    wants.filter((want) => want.type !== 'facts'),
    ({ type }) => type,
  );
  return [
    ...wants.filter(({ type }) => type === 'facts'),
    ...[...questions.values()].flatMap((all) => spread(all, preferredUid)),
  ];
}
