import { z } from 'zod';
import { refSchema } from '@/lib/model/objects/ref';

/** What ties a controller to a finalizer, the strongest first. */
export const TIES = ['removed', 'catalogue', 'manager', 'rights'] as const;
export type Tie = (typeof TIES)[number];

/** A leader election, without what changes on every renewal. */
const electionSchema = z.object({
  lease: refSchema,
  /** The field managers that write the Lease. */
  managers: z.array(z.string()),
  /** Empty once released. */
  host: z.string(),
  durationMs: z.number(),
  /** Absent while it is held. */
  lapsedAt: z.number().optional(),
  /** The latest moment at which its leader is known to have been there. Absent while it is held. */
  touchedAt: z.number().optional(),
  /** What was created before this was there well before its leader went. Absent while it is held. */
  settledAt: z.number().optional(),
});
export type Election = z.infer<typeof electionSchema>;

/** What showed that a controller had been uninstalled. */
const tracesSchema = z.object({
  elections: z.array(electionSchema),
  bindings: z.array(refSchema),
  /** How closely those bindings fitted the holders. */
  fit: z.number().optional(),
  stoppedAt: z.number().optional(),
});

/** What was learned of a finalizer's controller while it ran. It is stored, so a new field must be optional. */
export const acquaintanceSchema = z.object({
  finalizer: z.string(),
  groupKind: z.string(),
  /** Set if its rights held only in this namespace. */
  namespace: z.string().optional(),
  driver: z.string().optional(),
  tie: z.enum(TIES),
  /** The field managers that were seen removing the finalizer. */
  removers: z.array(z.string()),
  workload: refSchema,
  createdAt: z.number(),
  /** What made the workload, and may make it again. */
  ownerUid: z.string().optional(),
  account: z.string().optional(),
  programs: z.array(z.string()),
  /** When it was last noted to be running. */
  at: z.number(),
  /** Set if this was learned once it had gone, at `at`. `workload` is then whatever stood for it. */
  traces: tracesSchema.optional(),
});
export type Acquaintance = z.infer<typeof acquaintanceSchema>;

type Holders = Pick<Acquaintance, 'finalizer' | 'groupKind' | 'namespace' | 'driver'> & { traces?: object };

/** A later acquaintance replaces an earlier one with the same key. */
export function acquaintanceKey({
  finalizer,
  groupKind,
  namespace = '',
  driver = '',
  traces,
}: Holders): string {
  return [finalizer, groupKind, namespace, driver, ...(traces ? ['gone'] : [])].join(' ');
}
