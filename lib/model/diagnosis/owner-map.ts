import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { verdictSchema } from '@/lib/model/controllers/verdict';
import { atSchema, pastSchema, sinceSchema } from '@/lib/model/history/past';
import { refSchema } from '@/lib/model/objects/ref';
import { findingTypeSchema } from './finding';
import { healthSchema, tallySchema } from './health';
import { managerSchema } from './manager';

const list = z.string().max(4000).optional();

export const mapQuerySchema = z.object({
  namespace: z.string().max(253).optional(),
  manager: z.string().max(800).optional().describe('Without `namespace`: the id of a release or the like'),
  open: list.describe('Ids of groups and stacks to open, and UIDs to show, separated by commas'),
  closed: list.describe('Ids of groups and UIDs of owners to close, separated by commas'),
  kinds: list.describe('Only these kinds, separated by commas: `Pod,Deployment.apps`'),
  labels: list.describe('A label selector, as kubectl takes it'),
  trouble: z.boolean().optional().describe('Only what is failing or in a finding'),
  at: atSchema,
});
export type MapQuery = z.infer<typeof mapQuerySchema>;

const nodeBase = z.object({
  /** An object's UID; for a stack, stable while it is shown. */
  id: reveals('uids'),
  /** The owner that it hangs from. Always listed before it. */
  parent: reveals('uids').optional(),
  /** That owner is its controller. */
  controlled: z.boolean().optional(),
  /** At the top, with nothing under it at first, so that several fit in a row. */
  tile: z.boolean().optional(),
  /** Absent if there is nothing to open. */
  open: z.boolean().optional(),
  health: healthSchema.optional(),
  healthUnknown: z.boolean().optional(),
  deletion: z.enum(['deleting', 'stuck']).optional(),
  /** The worst that affects it. */
  finding: findingTypeSchema.optional(),
});

const nodeSchema = z.discriminatedUnion('type', [
  nodeBase.extend({
    type: z.literal('object'),
    object: refSchema,
    /** How many objects are under it. */
    under: z.number(),
    /** It does not match the filter, and is drawn because something under it does. */
    context: z.boolean().optional(),
    /** How many Pods and workloads name it. */
    users: z.number().optional(),
    since: sinceSchema.optional(),
    /** On a map of the past, while it is closed: how many under it have gone since. */
    goneUnder: z.number().optional(),
    otherOwners: z.array(z.object({ id: reveals('uids'), controller: z.boolean() })),
    /** Without Kubernetes' own. */
    finalizers: z.array(z.object({ name: reveals('object'), verdict: verdictSchema })),
  }),
  /** Like siblings. While it is open, they follow it. */
  nodeBase.extend({
    type: z.literal('stack'),
    kind: reveals('nothing'),
    count: z.number(),
    /** `older`: revisions that were replaced. `more`: the rest of those before it. */
    role: z.enum(['alike', 'older', 'more']),
    /** Cut. */
    uids: z.array(reveals('uids')),
    /** On a map of the past: how many of them have gone since. */
    goneSince: z.number().optional(),
  }),
]);
export type MapNode = z.infer<typeof nodeSchema>;

const groupSchema = z.object({
  id: reveals('nothing'),
  by: z.enum(['manager', 'nothing', 'kubernetes']),
  manager: managerSchema.optional(),
  /** On a manager's map, which has a group for each namespace. Empty for what is cluster-scoped. */
  namespace: reveals('filtered').optional(),
  /** Of all that is in it, whatever the filter. */
  tally: tallySchema,
  /** On a map of the past: how many of them have gone since. */
  goneSince: z.number().optional(),
  open: z.boolean(),
  nodes: z.array(nodeSchema),
});
export type MapGroup = z.infer<typeof groupSchema>;

export const ownerMapSchema = z.object({
  namespace: reveals('filtered').optional(),
  manager: managerSchema.optional(),
  /** The object that best stands for the whole: the Namespace, the manager, or else the first in it. */
  subject: refSchema.optional(),
  groups: z.array(groupSchema),
  /** These three disregard the filter. */
  tally: tallySchema,
  kinds: z.array(z.object({ groupKind: reveals('nothing'), kind: reveals('nothing'), count: z.number() })),
  /** Cut; `tally.failing` is the full count. */
  failing: z.array(z.object({ object: refSchema, health: healthSchema })),
  /** What bears the manager's mark. Cut; `memberCount` is the full count. */
  members: z.array(refSchema),
  memberCount: z.number(),
  /** How many objects match the filter, if there is one. */
  matches: z.number().optional(),
  /** The kinds that are not read in full here, so that objects may be missing. */
  unseenKinds: z.array(reveals('nothing')),
  /** More was opened than is drawn. */
  truncated: z.boolean(),
  past: pastSchema.optional(),
});
export type OwnerMap = z.infer<typeof ownerMapSchema>;
