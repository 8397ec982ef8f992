import { z } from 'zod';
import { riskSchema } from './verdict';

const names = z.array(z.string().min(1)).optional();

const targetSchema = z.strictObject({
  /** Where to look for the object that the `*` of the finalizer's name stands for. */
  kinds: z.array(z.string().min(1)).min(1),
  /** How its name becomes that text. */
  key: z.enum(['name', 'csi-driver', 'kcp']).default('name'),
  /** A label of the target that holds the text. */
  label: z.string().optional(),
  /** Its controller removes the finalizer once the target has gone, so it is dead only if that is gone too. */
  swept: z.boolean().optional(),
  /** The name is cut to this length first. */
  maxLength: z.number().int().positive().optional(),
});
export type Target = z.infer<typeof targetSchema>;

/** What users may say of a finalizer. */
export const userEntrySchema = z.strictObject({
  /** May hold `*`. */
  name: z.string().min(1),
  project: z.string().min(1).default('Your catalogue'),
  /** It applies only on these kinds, as `Kind.group`, which may hold `*`. */
  kinds: names,
  workloads: names,
  /** `{target}` stands for the `*` of the name, and `{driver}` for a CSI driver. May hold `*`. */
  leases: names,
  managers: names,
  /** Programs that add it, or may update its objects, and never remove it. */
  notRemovedBy: names,
  /** Its controller may run outside the cluster, so it is never dead by its absence. */
  elsewhere: z.boolean().optional(),
  target: targetSchema.optional(),
  /** It cleans nothing up, and comes and goes with whatever it protects. */
  guard: z.boolean().optional(),
  cleansUp: z.string().optional(),
  ifRemoved: z.string().optional(),
  risk: riskSchema.optional(),
});
