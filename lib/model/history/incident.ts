import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { auditEntrySchema, clusterIdentitySchema } from '@/lib/model/actions/audit';
import { coverageSchema } from '@/lib/model/source/coverage';
import { detailSchema } from '@/lib/model/diagnosis/detail';
import { findingSchema, severitySchema } from '@/lib/model/diagnosis/finding';
import { neighbourhoodSchema } from '@/lib/model/diagnosis/neighbourhood';
import { ownerMapSchema } from '@/lib/model/diagnosis/owner-map';
import { refSchema } from '@/lib/model/objects/ref';
import { counted } from '@/lib/model/text/sentence';
import { signalsSchema } from '@/lib/model/diagnosis/signals';
import { pastSchema } from './past';

export const MAX_TITLE_LENGTH = 400;
export const MAX_NOTES_LENGTH = 20_000;
export const MAX_INCIDENT_FILE_BYTES = 16 * 1024 * 1024;

export const titleSchema = z.string().trim().min(1).max(MAX_TITLE_LENGTH);
export const notesSchema = z.string().max(MAX_NOTES_LENGTH);

/** The screen as its author saw it. */
export const sceneSchema = z.object({
  uid: reveals('uids'),
  /** By the cluster's clock, from which the ages on the screen are counted. */
  capturedAt: z.iso.datetime(),
  findings: z.array(findingSchema),
  neighbourhood: neighbourhoodSchema,
  /** If a map was on the screen. */
  map: z
    .object({
      drawn: ownerMapSchema,
      /** No card was selected, so the scene's object only stands for the map. */
      isWhole: z.boolean(),
      /** One object of each kind and namespace that it tells of. Only who may see them all gets the map. */
      witnesses: z.array(refSchema),
    })
    .optional(),
  details: z.array(detailSchema),
  coverage: coverageSchema,
  /** Of the shared object and of its first cause's, as far as the cluster gave them in time. */
  signals: z.array(signalsSchema),
  /** The other objects of its findings, whose lists are cut, so that later writes to them are found. */
  otherUids: z.array(reveals('filtered')).optional(),
});
export type Scene = z.infer<typeof sceneSchema>;

const captureSchema = z.object({
  cluster: clusterIdentitySchema,
  source: z.enum(['live', 'dump', 'sample']),
  object: refSchema,
  /** Of the object's worst finding, if it had any. */
  severity: severitySchema.optional(),
  capturedAt: z.iso.datetime(),
  capturedBy: reveals('nothing'),
  /** How many actions had been rehearsed on the dump. With any, the scene is a forecast and never was so. */
  rehearsed: z.number().optional(),
  /** Present if the scene was rebuilt from the history, as at a moment before it was captured. */
  past: pastSchema.optional(),
});

/** What never changes of an incident, apart from its scene. */
export const incidentHeaderSchema = captureSchema.extend({
  /** Present if it came from a file. The rest is then only what that file claims. */
  imported: z.object({ at: z.iso.datetime(), by: reveals('nothing') }).optional(),
});
export type IncidentHeader = z.infer<typeof incidentHeaderSchema>;

export const incidentSummarySchema = incidentHeaderSchema.extend({
  id: reveals('nothing'),
  url: reveals('nothing'),
  title: reveals('filtered'),
  /** The caller may edit and delete it. */
  editable: z.boolean(),
});
export type IncidentSummary = z.infer<typeof incidentSummarySchema>;

export const incidentSchema = incidentSummarySchema.extend({
  notes: reveals('filtered'),
  /** Goes up with each edit. */
  revision: z.number(),
  scene: sceneSchema,
});
export type Incident = z.infer<typeof incidentSchema>;

const objectStateSchema = z.object({
  object: refSchema,
  /** `present`: there, and not being deleted. `recreated`: another object, `successor`, bears its name. */
  state: z.enum(['stuck', 'deleting', 'present', 'gone', 'recreated', 'unknown']),
  successor: refSchema.optional(),
});
export type ObjectState = z.infer<typeof objectStateSchema>;

/** What has happened since an incident was captured. */
export const aftermathSchema = z.object({
  /** `unresolved`: a finding other than a stuck deletion lasts. `unchanged`: it had no trouble, and has none. */
  state: z.enum(['stuck', 'deleting', 'unresolved', 'resolved', 'recreated', 'gone', 'unchanged', 'unknown']),
  message: reveals('filtered'),
  /** Where this server shows it live. Without `uid` if neither the object nor a successor is there. */
  live: z.object({ cluster: reveals('nothing'), uid: reveals('uids').optional() }).optional(),
  /** The shared object first, then the others that were drawn. */
  objects: z.array(objectStateSchema),
  /** The latest writes to the objects in the scene, newest first. */
  actions: z.array(auditEntrySchema),
  moreActions: z.boolean(),
  /** There are other writes, by other users, to objects that the reader may not see now. */
  withheldActions: z.literal(true).optional(),
});
export type Aftermath = z.infer<typeof aftermathSchema>;

export const AFTERMATH_LABELS: Record<Aftermath['state'], string> = {
  stuck: 'Still stuck',
  deleting: 'Being deleted',
  unresolved: 'Not resolved',
  resolved: 'Resolved',
  recreated: 'Recreated under a new UID',
  gone: 'Gone',
  unchanged: 'Still there',
  unknown: 'Unknown',
};

export const WITHHELD_ACTIONS =
  'Other writes are withheld: your rights do not cover their objects, or cannot be checked now.';

export function rehearsalWarning(rehearsed: number): string {
  return `This is a forecast of the dump after ${counted(rehearsed, 'rehearsed action')}. The cluster was never in this state.`;
}

export const INCIDENT_FORMAT = 'ownerscope-incident';
/** Raise it when an older file needs converting. A new optional field, or a new value in an enum, needs none. */
export const INCIDENT_VERSION = 1;

export const incidentFileSchema = captureSchema.extend({
  format: z.literal(INCIDENT_FORMAT),
  version: z.literal(INCIDENT_VERSION),
  title: reveals('filtered', titleSchema),
  notes: reveals('filtered', notesSchema),
  scene: sceneSchema,
  /** Those taken between capture and export. */
  actions: z.array(auditEntrySchema),
});
export type IncidentFile = z.infer<typeof incidentFileSchema>;
