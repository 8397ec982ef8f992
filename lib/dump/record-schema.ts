import { z } from 'zod';
import { type Facts, JOB_OUTCOMES } from '@/lib/model/objects/facts';
import { linkSchema, linksSchema } from '@/lib/model/relations/links';
import { type ObjectRecord, ownerReferenceSchema } from '@/lib/model/objects/record';
import { groupKindOf, refSchema } from '@/lib/model/objects/ref';

// This is a stored format: a field that is added to a record must be optional here, or have a default.

const text = z.string();
const texts = z.array(text);
const labels = z.record(text, text);
/** What a `Date` can hold. */
export const moment = z.number().min(-8.64e15).max(8.64e15);
const service = z.object({ namespace: text, name: text });
const condition = z.object({ type: text, status: text, reason: text.optional(), message: text.optional() });
const selector = z.object({
  matchLabels: labels.optional(),
  matchExpressions: z.array(z.object({ key: text, operator: text, values: texts.optional() })).optional(),
});

const webhook = z.object({
  name: text,
  failsClosed: z.boolean(),
  service: service.optional(),
  rules: z.array(
    z.object({
      apiGroups: texts,
      apiVersions: texts,
      resources: texts,
      operations: texts,
      scope: text.optional(),
    }),
  ),
  matchPolicy: text,
  namespaceSelector: selector.optional(),
  objectSelector: selector.optional(),
  conditional: z.boolean(),
});

const facts = z.discriminatedUnion('type', [
  z.object({ type: z.literal('namespace'), specFinalizers: texts, conditions: z.array(condition) }),
  z.object({ type: z.literal('node'), ready: text.optional(), outOfService: z.boolean().optional() }),
  z.object({
    type: z.literal('pod'),
    nodeName: text.optional(),
    pinnedTo: text.optional(),
    gracePeriodSeconds: z.number().optional(),
    serviceAccount: text,
    programs: texts.optional(),
    phase: text.optional(),
    ready: z.boolean(),
    trouble: text.optional(),
    troubled: z.object({ container: text, restarts: z.number() }).optional(),
    uses: z.array(linkSchema).optional(),
    claims: texts,
    ephemeralClaims: texts,
  }),
  z.object({
    type: z.literal('workload'),
    selector: selector.optional(),
    replicas: z.number(),
    readyReplicas: z.number(),
    serviceAccount: text,
    programs: texts,
    uses: z.array(linkSchema).optional(),
    stalled: text.optional(),
    managedBy: text.optional(),
    claimTemplates: texts.optional(),
    ownedClaimTemplates: texts.optional(),
    scaledClaimTemplates: texts.optional(),
    firstOrdinal: z.number().optional(),
    revision: text.optional(),
    partition: z.number().optional(),
    revisionHistoryLimit: z.number().optional(),
    jobHistoryLimits: z.object({ Complete: z.number(), Failed: z.number() }).optional(),
    outcome: z.enum(JOB_OUTCOMES).optional(),
    pendingOutcome: z.enum(JOB_OUTCOMES).optional(),
    startedAt: moment.optional(),
    ttlSecondsAfterFinished: z.number().optional(),
    retriesLeft: z.number().optional(),
  }),
  z.object({
    type: z.literal('claim'),
    phase: text.optional(),
    storageClass: text.optional(),
    volumeName: text.optional(),
    size: text.optional(),
    attributesClasses: texts,
  }),
  z.object({
    type: z.literal('volume'),
    phase: text.optional(),
    claim: service.extend({ uid: text.optional() }).optional(),
    reclaimPolicy: text.optional(),
    size: text.optional(),
    driver: text.optional(),
    deleter: z.enum(['kubernetes', 'provisioner', 'nobody']).optional(),
    attributesClasses: texts,
  }),
  z.object({
    type: z.literal('attachment'),
    volumeName: text.optional(),
    nodeName: text,
    driver: text.optional(),
    detachError: text.optional(),
  }),
  z.object({ type: z.literal('csi-node'), drivers: texts }),
  z.object({
    type: z.literal('lease'),
    holder: text.optional(),
    renewedAt: moment.optional(),
    durationSeconds: z.number().optional(),
  }),
  z.object({
    type: z.literal('role'),
    rules: z.array(
      z.object({ apiGroups: texts, resources: texts, verbs: texts, resourceNames: texts.optional() }),
    ),
  }),
  z.object({
    type: z.literal('binding'),
    role: z.object({ kind: text, name: text }),
    subjects: z.array(z.object({ kind: text, name: text, namespace: text.optional() })),
  }),
  z.object({
    type: z.literal('service'),
    external: z.boolean(),
    selector: selector.optional(),
    clusterIPs: texts.optional(),
  }),
  z.object({ type: z.literal('endpoint-slice'), readyEndpoints: z.number() }),
  z.object({ type: z.literal('api-service'), service: service.optional(), available: condition.optional() }),
  z.object({
    type: z.literal('crd'),
    group: text,
    kind: text,
    conversion: z.object({ service: service.optional() }).optional(),
    storedVersions: texts.optional(),
    isUnserved: z.boolean().optional(),
    conditions: z.array(condition),
  }),
  z.object({ type: z.literal('webhook-configuration'), webhooks: z.array(webhook) }),
  z.object({ type: z.literal('status'), conditions: z.array(condition), isBehind: z.boolean().optional() }),
]);

/** Does not compile while a type of `Facts` has no schema above, which would make a dump of it unreadable. */
const everyFact: Facts['type'] extends z.output<typeof facts>['type'] ? typeof facts : never = facts;

const manager = z.object({
  name: text,
  at: moment.optional(),
  subresource: text.optional(),
  finalizers: texts.optional(),
  owners: texts.optional(),
  statusFields: texts.optional(),
});

export const recordSchema: z.ZodType<ObjectRecord> = refSchema
  .extend({
    resourceVersion: text,
    createdAt: moment,
    deletedAt: moment.optional(),
    gracePeriodSeconds: z.number().optional(),
    owners: z.array(ownerReferenceSchema).default([]),
    finalizers: texts.default([]),
    labels: labels.default({}),
    annotations: labels.default({}),
    managers: z.array(manager).default([]),
    facts: everyFact.optional(),
    links: linksSchema.optional(),
  })
  .transform((record) => ({ ...record, groupKind: groupKindOf(record) }));

/** Without what `recordSchema` fills in again. */
export function storedForm(record: ObjectRecord): object {
  const isEmpty = (value: unknown): boolean =>
    typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  return Object.fromEntries(
    Object.entries(record).filter(([key, value]) => key !== 'groupKind' && !isEmpty(value)),
  );
}
