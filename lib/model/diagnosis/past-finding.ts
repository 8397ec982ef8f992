import { z } from 'zod';
import { causeSchema, findingSchema } from './finding';

/** As much of a finding as it takes to know it again, and to tell what became of it. */
export const pastFindingSchema = findingSchema
  .pick({ id: true, severity: true, title: true, objects: true, objectCount: true })
  .extend({
    /** Any word, since a later version may have written it. */
    type: z.string(),
    causes: z.array(causeSchema.pick({ key: true, object: true, finalizer: true })),
    /** Though `objects` is cut, it has one of each kind in each namespace. */
    hasEveryScope: z.literal(true).optional(),
  });
export type PastFinding = z.infer<typeof pastFindingSchema>;

export function isCut({ objects, objectCount }: PastFinding): boolean {
  return objects.length < objectCount;
}
