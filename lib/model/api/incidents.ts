import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import {
  aftermathSchema,
  incidentFileSchema,
  incidentSchema,
  incidentSummarySchema,
  MAX_INCIDENT_FILE_BYTES,
  MAX_TITLE_LENGTH,
  notesSchema,
  titleSchema,
} from '@/lib/model/history/incident';
import { graphQuerySchema } from '@/lib/model/diagnosis/neighbourhood';
import { mapQuerySchema } from '@/lib/model/diagnosis/owner-map';
import { endpoint } from './endpoint';

const linkSchema = z.object({
  id: reveals('nothing'),
  url: reveals('nothing'),
  /** The link works on this machine only. */
  loopback: z.boolean(),
});
export type IncidentLink = z.infer<typeof linkSchema>;

export const shareIncidentEndpoint = endpoint({
  method: 'POST',
  path: '/api/v1/incidents',
  summary: 'Freeze the neighbourhood, findings, evidence and timeline of an object under a link',
  body: graphQuerySchema.extend({
    cluster: z.string().min(1),
    map: mapQuerySchema
      .extend({
        isWhole: z.boolean().optional().describe('It is about the map, and `uid` only stands for that'),
      })
      .optional()
      .describe('A map to freeze as well'),
    title: z.string().trim().max(MAX_TITLE_LENGTH).optional(),
    notes: notesSchema.optional(),
  }),
  response: linkSchema,
  status: 201,
});

export const incidentsEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/incidents',
  summary: 'List the incidents that the caller may read, newest first',
  query: z.object({
    q: z.string().max(200).optional().describe('Words in the title, notes, object, cluster or author'),
    limit: z.number().int().min(1).max(200).default(50),
    cursor: z.string().max(200).optional().describe('The `next` of the page before'),
  }),
  response: z.object({ items: z.array(incidentSummarySchema), next: reveals('nothing').optional() }),
});

export const importIncidentEndpoint = endpoint({
  method: 'POST',
  path: '/api/v1/incidents/import',
  summary: 'Store an incident file that any Ownerscope exported, under a new link',
  accepts: 'application/json',
  maxBodyBytes: MAX_INCIDENT_FILE_BYTES,
  response: linkSchema,
  status: 201,
});

export const incidentEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/incidents/{id}',
  summary: 'Get a frozen incident',
  response: incidentSchema,
});

export const editIncidentEndpoint = endpoint({
  method: 'PATCH',
  path: '/api/v1/incidents/{id}',
  summary: 'Change the title or notes of an incident',
  body: z.object({
    title: titleSchema.optional(),
    notes: notesSchema.optional(),
    revision: z.number().int().optional().describe('Answer 409 if it has been edited since this revision'),
  }),
  response: incidentSchema,
});

export const deleteIncidentEndpoint = endpoint({
  method: 'DELETE',
  path: '/api/v1/incidents/{id}',
  summary: 'Delete an incident, and with it its link',
  response: z.object({ id: reveals('nothing') }),
});

export const aftermathEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/incidents/{id}/aftermath',
  summary: 'Say what has changed, and which actions were taken, since an incident was captured',
  response: aftermathSchema,
});

export const incidentFileEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/incidents/{id}/file',
  summary: 'Export an incident as a file that any Ownerscope opens',
  response: incidentFileSchema,
});

export const incidentMarkdownEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/incidents/{id}/markdown',
  summary: 'Export an incident as Markdown, for a postmortem',
  response: reveals('filtered'),
  produces: 'text/markdown',
});

export const INCIDENT_ENDPOINTS = [
  shareIncidentEndpoint,
  incidentsEndpoint,
  importIncidentEndpoint,
  incidentEndpoint,
  editIncidentEndpoint,
  deleteIncidentEndpoint,
  aftermathEndpoint,
  incidentFileEndpoint,
  incidentMarkdownEndpoint,
];
