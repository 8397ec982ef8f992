import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { evidenceSchema, judgementSchema, verdictSchema } from '@/lib/model/controllers/verdict';
import { referenceStateSchema } from '@/lib/model/diagnosis/detail';
import { refSchema } from '@/lib/model/objects/ref';
import { endpoint } from './endpoint';

const namespace = z.string().max(253).optional().describe('Count only what is in this namespace');
const groupKind = z.string().min(1).max(600).describe('With its group: `Pod`, `Deployment.apps`');

const controllerItemSchema = z.object({
  id: reveals('filtered'),
  /** Its workload's or, where that is not known or may not be seen, its finalizer's. */
  name: reveals('filtered'),
  /** `workload`: it is known by what runs it, or ran it. `target`: by a finalizer whose target is gone. */
  knownBy: z.enum(['workload', 'finalizer', 'target', 'kubernetes']),
  project: reveals('nothing').optional(),
  namespace: reveals('filtered').optional(),
  /** The worst of its finalizers' or, without any, that of its workload. */
  verdict: verdictSchema,
  /** Those that are installed. */
  workloads: z.array(refSchema),
  finalizers: z.array(reveals('filtered')),
  /** Those that it reconciles, and those that hold its finalizers. */
  kinds: z.array(reveals('nothing')),
  /** The webhook configurations, APIServices and CRDs for which the API server calls it. */
  webhooks: z.array(refSchema),
  /** The objects of the kinds that it reconciles, and the other holders of its finalizers. */
  objectCount: z.number(),
});
export type ControllerItem = z.infer<typeof controllerItemSchema>;

export const controllersEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/controllers',
  summary: 'List the controllers, worst verdict first',
  query: z.object({ namespace }),
  response: z.object({ items: z.array(controllerItemSchema) }),
});

const writesSchema = z.object({
  managers: z.array(reveals('filtered')),
  /** Most numerous first. The other counts are of those among `count` on which it holds such fields. */
  kinds: z.array(
    z.object({
      groupKind: reveals('nothing'),
      count: z.number(),
      statuses: z.number(),
      finalizers: z.number(),
      owners: z.number(),
    }),
  ),
  /** Newest first, and cut. */
  latest: z.array(z.object({ object: refSchema, at: z.iso.datetime() })),
});
export type Writes = z.infer<typeof writesSchema>;

export const controllerEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/controllers/detail',
  summary: 'Get one controller, with its evidence and what it has written',
  query: z.object({ controller: z.string().min(1).max(1000).describe('Its `id`'), namespace }),
  response: controllerItemSchema.extend({
    evidence: z.array(evidenceSchema),
    /** One for each finalizer and verdict, worst first. */
    duties: z.array(z.object({ judgement: judgementSchema, holders: z.number() })),
    counts: z.array(z.object({ groupKind: reveals('nothing'), count: z.number() })),
    writes: writesSchema,
  }),
});
export type ControllerDetail = z.infer<typeof controllerEndpoint.response>;

const kindEdgeSchema = z.object({
  owner: reveals('nothing'),
  dependent: reveals('nothing'),
  /** The dependents with such a reference. The next two count those of them that have the flag. */
  count: z.number(),
  controller: z.number(),
  blocking: z.number(),
});
export type KindEdge = z.infer<typeof kindEdgeSchema>;

const kindNodeSchema = z.object({
  groupKind: reveals('nothing'),
  count: z.number(),
  /** Worst first, each with its worst verdict on this kind. */
  finalizers: z.array(z.object({ name: reveals('filtered'), verdict: verdictSchema, count: z.number() })),
});
export type KindNode = z.infer<typeof kindNodeSchema>;

export const kindsEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/kinds',
  summary: 'Count which kinds own which, and the finalizers on each',
  query: z.object({ namespace }),
  response: z.object({
    edges: z.array(kindEdgeSchema),
    /** Those on an edge, and those that hold a finalizer. */
    kinds: z.array(kindNodeSchema),
  }),
});
export type KindGraph = z.infer<typeof kindsEndpoint.response>;

export const referencesEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/kinds/references',
  summary: 'List the objects of one kind that name an owner of another, invalid references first',
  query: z.object({
    owner: groupKind,
    dependent: groupKind,
    namespace,
    limit: z.number().int().min(1).max(1000).default(200),
  }),
  response: z.object({
    items: z.array(
      z.object({
        object: refSchema,
        terminating: z.boolean(),
        owner: refSchema,
        controller: z.boolean(),
        blockOwnerDeletion: z.boolean(),
        state: referenceStateSchema,
      }),
    ),
    /** Counted as on the edge: a dependent with several such owners is listed with one. */
    total: z.number(),
  }),
});
export type References = z.infer<typeof referencesEndpoint.response>;

export const SUMMARY_ENDPOINTS = [controllersEndpoint, controllerEndpoint, kindsEndpoint, referencesEndpoint];
