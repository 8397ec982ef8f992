import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { referenceStateSchema } from './detail';
import { causeSchema } from './finding';
import { healthSchema } from './health';
import { type Ref, refSchema } from '@/lib/model/objects/ref';
import { verdictSchema } from '@/lib/model/controllers/verdict';
import { atSchema, pastSchema, sinceSchema } from '@/lib/model/history/past';

/** `why` follows the waits and shows only what touches them; `owners` shows the whole owner tree. */
const graphViewSchema = z.enum(['why', 'owners']);

export const graphQuerySchema = z.object({
  uid: z.string().min(1).max(128),
  view: graphViewSchema.optional().describe('The default is `why` for an object that is being deleted.'),
  expand: z
    .string()
    .max(4000)
    .optional()
    .describe('Ids of stacks to open, separated by commas. Each repeat of an id shows more of its members.'),
  at: atSchema,
});
export type GraphQuery = z.infer<typeof graphQuerySchema>;

const nodeBase = z.object({
  /** An object's UID; for any other node, stable while it is shown. */
  id: reveals('uids'),
  /** The node that it hangs from when the graph is drawn as a tree. Always listed before it. */
  parent: reveals('uids').optional(),
  /** It lies on the way to a cause. */
  onPath: z.boolean().optional(),
});

const nodeSchema = z.discriminatedUnion('type', [
  nodeBase.extend({
    type: z.literal('object'),
    object: refSchema,
    deletion: z
      .object({
        state: z.enum(['deleting', 'stuck']),
        since: z.iso.datetime(),
        ageUnknown: z.boolean().optional(),
      })
      .optional(),
    /** Its own, and only if it is not healthy. */
    health: healthSchema.optional(),
    since: sinceSchema.optional(),
    ownerCount: z.number(),
    /** Dependents that are not drawn. */
    undrawn: z.number().optional(),
    /** Set if it stands for a finalizer's controller. With `gone`, it is only a trace of one, such as its Lease. */
    controller: z.enum(['running', 'down', 'gone', 'external']).optional(),
  }),
  /** Like siblings, folded. `members` is cut; `count` is the full count. */
  nodeBase.extend({
    type: z.literal('stack'),
    kind: reveals('nothing'),
    count: z.number(),
    terminating: z.number(),
    /** In the past: how many have gone since. */
    goneSince: z.number().optional(),
    members: z.array(refSchema),
    /** Some of its siblings are drawn by themselves. */
    partial: z.boolean(),
  }),
  /** An owner or a controller that is named but not there. */
  nodeBase.extend({ type: z.literal('ghost'), object: refSchema, state: referenceStateSchema }),
  /** An object that the viewer may not see. */
  nodeBase.extend({ type: z.literal('hidden') }),
  /** Its parent is its holder. */
  nodeBase.extend({
    type: z.literal('finalizer'),
    name: reveals('filtered'),
    verdict: verdictSchema,
    builtIn: z.boolean(),
  }),
  /** A trouble that is neither an object nor a finalizer, such as a deadlock. */
  nodeBase.extend({ type: z.literal('cause'), reason: causeSchema.shape.reason, permanent: z.boolean() }),
]);
export type GraphNode = z.infer<typeof nodeSchema>;

const edgeSchema = z.object({
  /** `source` owns, waits for, holds (a finalizer), is handled by (a controller), contains or has lost `target`. */
  type: z.enum(['owns', 'waits', 'holds', 'handled-by', 'contains', 'lost']),
  source: reveals('uids'),
  target: reveals('uids'),
  /** The rest describe an owner reference. */
  controller: z.boolean().optional(),
  blockOwnerDeletion: z.boolean().optional(),
  state: referenceStateSchema.optional(),
});
export type GraphEdge = z.infer<typeof edgeSchema>;

export const neighbourhoodSchema = z.object({
  /** The id of the node that it was drawn around. */
  focus: reveals('uids'),
  view: graphViewSchema,
  nodes: z.array(nodeSchema),
  edges: z.array(edgeSchema),
  /** The limit on nodes was reached, so that something near the focus is left out. */
  truncated: z.boolean(),
  past: pastSchema.optional(),
});
export type Neighbourhood = z.infer<typeof neighbourhoodSchema>;

/** The objects that have a card of their own. */
export function objectsIn({ nodes }: Neighbourhood): Ref[] {
  return nodes.flatMap((node) => (node.type === 'object' ? [node.object] : []));
}
