import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { judgementSchema } from '@/lib/model/controllers/verdict';
import type { Sentence } from '@/lib/model/text/sentence';
import { causeSchema, type Finding, findingSchema } from './finding';

const wordsSchema = z.object({
  parts: z.array(z.object({ text: reveals('filtered'), style: z.enum(['code', 'quote']).optional() })),
});

/** A finding as a list shows it. It keeps no references to redact by, so it is made of a redacted finding. */
export const headlineSchema = findingSchema
  .omit({ summary: true, parts: true, objects: true, causes: true, causeCount: true })
  .extend({
    title: wordsSchema,
    brief: wordsSchema,
    /** The object to open. Absent if all are hidden. */
    uid: reveals('uids').optional(),
    /** Present if there is one alone, and the title does not name it. */
    namespace: reveals('filtered').optional(),
    cause: causeSchema
      .pick({ reason: true, verdict: true })
      .extend({ basis: judgementSchema.shape.basis.optional() })
      .optional(),
  });
export type Headline = z.infer<typeof headlineSchema>;

function wordsOf({ parts }: Sentence): Headline['title'] {
  const words: Headline['title']['parts'] = [];
  for (const { text, style } of parts) {
    const last = words.at(-1);
    if (style === 'code' || style === 'quote') words.push({ text, style });
    else if (last && !last.style) last.text += text;
    else words.push({ text });
  }
  return { parts: words };
}

export function headlineOf(finding: Finding): Headline {
  const { id, type, severity, objects, objectCount, namespaceCount, causes } = finding;
  const { since, firstSeen, isNew, acceptance, stale, ageUnknown } = finding;
  const [cause] = causes;
  const namespace = objects.find((object) => object.namespace)?.namespace;
  return {
    ...{ id, type, severity, objectCount, namespaceCount },
    ...{ since, firstSeen, isNew, acceptance, stale, ageUnknown },
    title: wordsOf(finding.title),
    brief: wordsOf(finding.brief),
    uid: objects.find((object) => !object.hidden)?.uid,
    namespace: namespaceCount === 1 && namespace !== objects[0]?.name ? namespace : undefined,
    cause: cause && { reason: cause.reason, verdict: cause.verdict, basis: cause.judgement?.basis },
  };
}
