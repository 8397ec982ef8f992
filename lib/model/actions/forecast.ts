import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { troubleSchema } from '@/lib/model/diagnosis/finding';
import { reasonSchema } from '@/lib/model/diagnosis/reasons';
import { refSchema } from '@/lib/model/objects/ref';
import { sentenceSchema } from '@/lib/model/text/sentence';
import { verdictSchema } from '@/lib/model/controllers/verdict';

/** What one object is left waiting for. Those that wait only for other objects in the forecast are not listed. */
const hangSchema = troubleSchema.extend({
  object: refSchema,
  reason: reasonSchema.optional(),
  finalizer: reveals('object').optional(),
  verdict: verdictSchema.optional(),
  /** Its controller is alive, so it is expected to end without help. */
  clears: z.boolean(),
  /** How many objects hang in the same way, this one included. */
  alike: z.number(),
});
export type Hang = z.infer<typeof hangSchema>;

const tallySchema = z.object({
  gone: z.number(),
  stuck: z.number(),
  uncertain: z.number(),
  survivors: z.number(),
});

/** Once Kubernetes has settled, if no outside controller acts. The targets are included, and come first. */
export const forecastSchema = z.object({
  gone: z.array(refSchema),
  /** All that is left terminating, waiting owners too, whatever the verdict. */
  stuck: z.array(refSchema),
  /** Their outcome depends on a race, or on a choice of their controller. */
  uncertain: z.array(refSchema),
  /** They stay, though they lose a reference or an owner. `keptBy` is an owner that they still have. */
  survivors: z.array(z.object({ object: refSchema, keptBy: refSchema.optional() })),
  /** The full lengths of the four lists, which are cut. */
  counts: tallySchema,
  /** Most affected first. */
  kinds: z.array(tallySchema.extend({ kind: reveals('nothing') })),
  hangs: z.array(hangSchema),
  /** What else goes once the controllers that are alive have finished, and what is terminating even then. */
  afterwards: z
    .object({
      gone: z.array(refSchema),
      goneCount: z.number(),
      stuck: z.array(refSchema),
      stuckCount: z.number(),
    })
    .optional(),
  /** What else goes once every hang has been cleared, of which the other lists do not tell. */
  onceCleared: z.object({ gone: z.array(refSchema), goneCount: z.number() }).optional(),
  /** What the forecast could not see. */
  unseen: z.array(sentenceSchema),
});
export type Forecast = z.infer<typeof forecastSchema>;
