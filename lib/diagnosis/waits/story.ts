import type { Cause } from '@/lib/model/finding';
import type { Ref } from '@/lib/model/ref';
import { say, type Sentence, sentenceOf } from '@/lib/model/sentence';

const LONGEST_CHAIN = 4;

/** A chain of waits and its cause, in one or two sentences. `subject` stands for the first of `path`. */
export function storyOf(subject: Sentence, path: readonly Ref[], cause: Cause): Sentence {
  const links = path.slice(1).map((object) => say`${object}`);
  if (links.length > LONGEST_CHAIN) links.splice(1, links.length - 2, say`${links.length - 2} more in turn`);
  const chain = links.reduce(
    (told, link, index) => say`${told}${index === 0 ? '' : ', which'} waits for ${link}`,
    subject,
  );
  const [opening, ...rest] = cause.parts;
  const continues = opening?.style === 'name' && opening.ref?.uid === path.at(-1)?.uid;
  if (continues) return say`${chain}${links.length > 0 ? ', which' : ''}${sentenceOf(rest)}`;
  return say`${chain}${links.length > 0 ? '' : ' cannot finish'}. ${cause}`;
}
