import { z } from 'zod';
import { userEntrySchema } from '@/lib/model/catalogue-entry';

export const entrySchema = userEntrySchema.extend({
  builtIn: z.boolean().optional(),
  /** What its controller waits for before it lets go. */
  waitsFor: z
    .enum([
      'blocking-dependents',
      'release',
      'contents',
      'instances',
      'pods',
      'claim',
      'attachments',
      'class-users',
    ])
    .optional(),
  source: z.string().optional(),
});
export type Entry = z.infer<typeof entrySchema>;
