import { z } from 'zod';
import { refSchema } from '@/lib/model/objects/ref';

/** What ties a controller to a finalizer, the strongest first. */
export const TIES = ['removed', 'catalogue', 'manager', 'rights'] as const;
export type Tie = (typeof TIES)[number];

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
});
export type Acquaintance = z.infer<typeof acquaintanceSchema>;

type Holders = Pick<Acquaintance, 'finalizer' | 'groupKind' | 'namespace' | 'driver'>;

/** A later acquaintance replaces an earlier one with the same key. */
export function acquaintanceKey({ finalizer, groupKind, namespace = '', driver = '' }: Holders): string {
  return [finalizer, groupKind, namespace, driver].join(' ');
}
