import { z } from 'zod';
import { untilSchema } from './acceptance';
import { findingTypeSchema } from './finding';
import { userEntrySchema } from '@/lib/model/controllers/catalogue-entry';

const pattern = z.string().min(1).optional();

const ignoreRuleSchema = z
  .strictObject({
    id: z
      .string('YAML takes this id for a number, so put it in quotes')
      .regex(/^[\da-f]{16}0*$/, 'Give the whole id of a finding, as `scan -o json` shows it')
      .optional(),
    cluster: pattern,
    type: findingTypeSchema.optional(),
    namespace: pattern,
    kind: pattern,
    name: pattern,
    finalizer: pattern,
    /** For whoever reads the file. */
    reason: z.string().nullish(),
    until: untilSchema.optional(),
  })
  .refine(
    (rule) => Object.keys(rule).some((key) => key !== 'reason' && key !== 'until'),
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
