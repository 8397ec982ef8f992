import { isSameCause } from '@/lib/rules/cause';
import type { Cause } from '@/lib/model/diagnosis/finding';

import { say, type Sentence, sentenceOf } from '@/lib/model/text/sentence';

import type { Step } from './trace';

const LONGEST_CHAIN = 4;

/** A chain of waits and its cause, in one or two sentences. `subject` stands for the first of `path`. */
export function storyOf(subject: Sentence, path: readonly Step[], ending: Cause): Sentence {
  // Many objects can wait for one cause, and each words it for itself.
  const cause = path.at(-1)?.causes.find((own) => isSameCause(own, ending)) ?? ending;
  const links = path.slice(1).map(({ record }) => say`${record}`);
  if (links.length > LONGEST_CHAIN) links.splice(1, links.length - 2, say`${links.length - 2} more in turn`);
  const chain = links.reduce(
    (told, link, index) => say`${told}${index === 0 ? '' : ', which'} waits for ${link}`,
    subject,
  );
  const [opening, ...rest] = cause.parts;
  const continues = opening?.style === 'name' && opening.ref?.uid === path.at(-1)?.record.uid;
  if (continues) return say`${chain}${links.length > 0 ? ', which' : ''}${sentenceOf(rest)}`;
  if (links.length > 0) return say`${chain}. ${cause}`;
  return subject.parts[0]?.ref ? say`${subject} cannot finish. ${cause}` : say`${cause}`;
}
