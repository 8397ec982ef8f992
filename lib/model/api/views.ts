import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { tallySchema } from '@/lib/model/diagnosis/health';
import { managerSchema } from '@/lib/model/diagnosis/manager';
import { mapQuerySchema, ownerMapSchema } from '@/lib/model/diagnosis/owner-map';
import { graphQuerySchema, neighbourhoodSchema } from '@/lib/model/diagnosis/neighbourhood';
import { refSchema } from '@/lib/model/objects/ref';
import { judgementSchema, verdictSchema } from '@/lib/model/controllers/verdict';
import { endpoint } from './endpoint';
import { deletedObjectSchema } from '@/lib/model/history/cascade';
import { atSchema, pastSchema } from '@/lib/model/history/past';

const namespace = z.string().max(253).optional().describe('Only what is in this namespace');

const listedObjectSchema = z.object({ object: refSchema, terminating: z.boolean() });
export type ListedObject = z.infer<typeof listedObjectSchema>;

const objectListSchema = z.object({ items: z.array(listedObjectSchema), total: z.number() });
export type ObjectList = z.infer<typeof objectListSchema>;

const kindCountSchema = z.object({
  groupKind: reveals('nothing'),
  kind: reveals('nothing'),
  count: z.number(),
});
export type KindCount = z.infer<typeof kindCountSchema>;

export const graphEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/graph',
  summary: 'Get the owners, dependents, finalizers and waits around one object',
  query: graphQuerySchema,
  response: neighbourhoodSchema,
});

export const mapEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/map',
  summary: 'Get the owner trees of a namespace or a release, in groups and with their health',
  query: mapQuerySchema,
  response: ownerMapSchema,
});

export const healthEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/health',
  summary: 'Count what is failing in these namespaces, and in some others that show signs of trouble',
  query: z.object({ namespace: z.array(z.string().max(253)).max(16).optional() }),
  response: z.object({ items: z.array(z.object({ name: reveals('filtered'), tally: tallySchema })) }),
});
export type NamespaceHealth = z.infer<typeof healthEndpoint.response>['items'][number];

export const searchEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/search',
  summary: 'Find objects, releases and finalizers, best match first',
  query: z.object({
    q: z
      .string()
      .max(600)
      .describe(
        'Words of a name, kind or namespace, as in `deploy/web`, and labels, as in `app=web`; or a UID',
      ),
    namespace,
    limit: z.number().int().min(1).max(200).default(30),
    at: atSchema,
  }),
  response: objectListSchema.extend({
    finalizers: z.array(reveals('filtered')),
    managers: z.array(managerSchema),
    /** The latest that match and have gone. Absent without a history, and with `at`. */
    deleted: z.array(deletedObjectSchema).optional(),
    past: pastSchema.optional(),
  }),
});

export const overviewEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/overview',
  summary: 'Count objects by namespace and kind, and list the largest owner trees',
  query: z.object({ namespace }),
  response: z.object({
    /** All of them, whatever the filter. `object` is absent if the Namespace itself is gone or unseen. */
    namespaces: z.array(
      z.object({
        name: reveals('filtered'),
        object: refSchema.optional(),
        count: z.number(),
        terminating: z.boolean(),
      }),
    ),
    kinds: z.array(kindCountSchema),
    /** Cut; `treeCount` is the full count. */
    trees: z.array(listedObjectSchema.extend({ dependents: z.array(kindCountSchema) })),
    treeCount: z.number(),
  }),
});
export type Overview = z.infer<typeof overviewEndpoint.response>;

export const objectsEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/objects',
  summary: 'List the objects of one kind, terminating ones first and then by name',
  query: z.object({
    kind: z.string().max(600).describe('With its group: `Pod`, `Deployment.apps`'),
    namespace,
    q: z.string().max(253).optional().describe('Part of the name'),
    limit: z.number().int().min(1).max(1000).default(100),
  }),
  response: objectListSchema,
});

const finalizerUseSchema = z.object({
  name: reveals('filtered'),
  holders: z.number(),
  terminating: z.number(),
  kinds: z.array(kindCountSchema),
  /** Worst first. One name can have several, where it has different controllers in different places. */
  verdicts: z.array(z.object({ verdict: verdictSchema, holders: z.number() })),
});
export type FinalizerUse = z.infer<typeof finalizerUseSchema>;

export const finalizersEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/finalizers',
  summary: 'List the finalizers in use, worst verdict first',
  query: z.object({ namespace }),
  response: z.object({ items: z.array(finalizerUseSchema) }),
});

export const holdersEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/finalizers/holders',
  summary: 'List the holders of one finalizer by verdict, worst first',
  query: z.object({ finalizer: z.string().min(1).max(512), namespace }),
  response: z.object({
    groups: z.array(
      objectListSchema.extend({
        /** As it stands for the first of them. */
        judgement: judgementSchema,
        terminating: z.number(),
        /** As many as one action takes, the terminating ones first. */
        uids: z.array(reveals('uids')),
      }),
    ),
  }),
});
export type HolderList = z.infer<typeof holdersEndpoint.response>['groups'][number];

export const VIEW_ENDPOINTS = [
  graphEndpoint,
  mapEndpoint,
  healthEndpoint,
  searchEndpoint,
  overviewEndpoint,
  objectsEndpoint,
  finalizersEndpoint,
  holdersEndpoint,
];
