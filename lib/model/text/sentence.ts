import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { type Ref, refOf, refSchema } from '@/lib/model/objects/ref';

const partSchema = z.object({
  text: reveals('ref'),
  style: z.enum(['name', 'code', 'quote']).optional(),
  /** The object that the text names or was read from. Who may not see it does not get the text. */
  ref: refSchema.optional(),
});
export type Part = z.infer<typeof partSchema>;

/** Plain words, and the same words in parts, so that names can be linked, escaped or redacted. */
export const sentenceSchema = z.object({ summary: reveals('parts'), parts: z.array(partSchema) });
export type Sentence = z.infer<typeof sentenceSchema>;

type Insert = string | number | Ref | Part | Sentence;

export function sentenceOf(parts: Part[]): Sentence {
  return { summary: parts.map((part) => part.text).join(''), parts };
}

function partsOf(insert: Insert): Part[] {
  if (typeof insert !== 'object') return [{ text: String(insert) }];
  if ('parts' in insert) return insert.parts;
  if ('text' in insert) return [insert];
  return [{ text: `${insert.kind} ${insert.name}`, style: 'name', ref: refOf(insert) }];
}

/** say`It waits for ${pod}`. Insert objects and their text as refs or parts, never as bare strings. */
export function say(texts: TemplateStringsArray, ...inserts: Insert[]): Sentence {
  const parts: Part[] = [];
  texts.forEach((text, index) => {
    if (text) parts.push({ text });
    const insert = inserts[index];
    if (insert !== undefined && insert !== '') parts.push(...partsOf(insert));
  });
  return sentenceOf(parts);
}

/** An identifier, such as a finalizer. `source` is the object that it was read from, if not the subject. */
export function code(text: string, source?: Ref): Part {
  return source ? { text, style: 'code', ref: refOf(source) } : { text, style: 'code' };
}

/** What is left of a part whose object may not be seen. */
export function hiddenPart(placeholder: Ref, style: Part['style']): Part {
  return { text: style === 'name' ? `${placeholder.kind} (hidden)` : '(hidden)', ref: placeholder };
}

/** Free text that was read from `source`, such as a condition's message. */
export function quote(text: string, source: Ref): Part {
  return { text: `“${text}”`, style: 'quote', ref: refOf(source) };
}

/** "a, b and c", or "a, b and 7 more". */
export function listed(items: readonly Insert[], limit = 3): Sentence {
  const shown = items.length > limit ? [...items.slice(0, limit), `${items.length - limit} more`] : items;
  return sentenceOf(
    shown.flatMap((item, index) => [
      ...(index === 0 ? [] : [{ text: index === shown.length - 1 ? ' and ' : ', ' }]),
      ...partsOf(item),
    ]),
  );
}

export function plural(noun: string): string {
  if (/(ss|x|ch|sh|us)$/.test(noun)) return `${noun}es`;
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
  return noun.endsWith('s') ? noun : `${noun}s`;
}

/** Kept, since `toLocaleString` makes a formatter on most calls. */
const COUNT_FORMAT = new Intl.NumberFormat('en-US');

export function formatCount(count: number): string {
  return COUNT_FORMAT.format(count);
}

/** "1 Pod", "1,200 Pods". */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural(noun)}`;
}
