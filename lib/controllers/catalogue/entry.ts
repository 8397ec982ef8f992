import { z } from 'zod';
import { userEntrySchema } from '@/lib/model/controllers/catalogue-entry';

export const entrySchema = userEntrySchema.extend({
  builtIn: z.boolean().optional(),
  source: z.string().optional(),
});
export type Entry = z.infer<typeof entrySchema>;
