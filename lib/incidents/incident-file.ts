import { z } from 'zod';
import { decodeText } from '@/lib/model/encoding';
import {
  INCIDENT_FORMAT,
  INCIDENT_VERSION,
  type IncidentFile,
  incidentFileSchema,
} from '@/lib/model/history/incident';
import { describeMistakes, FIRST_MISTAKE_ONLY } from '@/lib/model/errors/mistakes';
import { messageOf, Problem } from '@/lib/model/errors/problem';

const MAX_NODES = 2_000;

const envelopeSchema = z.object({ format: z.literal(INCIDENT_FORMAT), version: z.number().int().min(1) });

function parse(bytes: Uint8Array): unknown {
  const text = decodeText(bytes, 'The file');
  if (text.trim() === '') throw new Problem(400, 'The file is empty.');
  try {
    return JSON.parse(text);
  } catch (cause) {
    const reason = messageOf(cause).replace(/\s+/g, ' ');
    throw new Problem(400, `The file is not JSON, or was cut short: ${reason}.`, { cause });
  }
}

/** What the schema cannot say, and the screen relies on. */
function flawIn({ object, scene }: IncidentFile): string | undefined {
  const { nodes, edges, focus } = scene.neighbourhood;
  if (nodes.length > MAX_NODES) return `its graph has more than ${MAX_NODES} nodes`;
  const ids = new Set<string>();
  for (const { id, parent } of nodes) {
    if (id === '' || ids.has(id)) return `the node id "${id}" is empty or used twice`;
    if (parent !== undefined && !ids.has(parent)) return `node "${id}" has no parent before it`;
    ids.add(id);
  }
  const loose = edges.find(({ source, target }) => !ids.has(source) || !ids.has(target));
  if (loose) return `the edge from "${loose.source}" to "${loose.target}" lacks a node`;
  const hasObject =
    scene.uid === object.uid &&
    ids.has(focus) &&
    scene.details.some((detail) => detail.object.uid === object.uid);
  return hasObject ? undefined : 'its scene lacks the object that it is about';
}

export function readIncidentFile(bytes: Uint8Array): IncidentFile {
  const value = parse(bytes);
  const envelope = envelopeSchema.safeParse(value);
  if (!envelope.success) {
    throw new Problem(
      400,
      `This is not an incident file: those have "format": "${INCIDENT_FORMAT}" and a whole number as "version". To open a dump, drop it on the page.`,
    );
  }
  if (envelope.data.version > INCIDENT_VERSION) {
    throw new Problem(
      400,
      `The file has format version ${envelope.data.version}, and this Ownerscope reads only up to version ${INCIDENT_VERSION}. Upgrade Ownerscope to open it.`,
    );
  }
  const { data, error } = incidentFileSchema.safeParse(value, FIRST_MISTAKE_ONLY);
  const flaw = data ? flawIn(data) : describeMistakes(error);
  if (!data || flaw !== undefined) throw new Problem(400, `The incident file is damaged: ${flaw ?? ''}.`);
  return data;
}
