import { z } from 'zod';
import { findingTypeSchema } from './finding';
import { userEntrySchema } from '@/lib/model/controllers/catalogue-entry';

const pattern = z.string().min(1).optional();

const ignoreRuleSchema = z
  .strictObject({
    type: findingTypeSchema.optional(),
    namespace: pattern,
    kind: pattern,
    name: pattern,
    finalizer: pattern,
  })
  .refine(
    (rule) => Object.keys(rule).length > 0,
    'An empty rule would ignore every finding; name what to ignore',
  );
export type IgnoreRule = z.infer<typeof ignoreRuleSchema>;

export const diagnosisConfigSchema = z.strictObject({
  finalizers: z
    .array(
      userEntrySchema.refine((entry) => !entry.target || entry.name.includes('*'), {
        path: ['name'],
        error: 'An entry with a target needs a * in its name, to stand for that target',
      }),
    )
    .optional(),
  ignore: z.array(ignoreRuleSchema).optional(),
});
export type DiagnosisConfig = z.infer<typeof diagnosisConfigSchema>;

export interface DiagnosisSettings {
  /** Milliseconds. */
  stuckAfter: number;
  config?: DiagnosisConfig;
  /** Verdicts and findings outlast the watches that they rest on, and so depend on what was asked before. */
  keepsLastSeen?: boolean;
  /** As in `Source`. */
  isUndated?: boolean;
}
