import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { call } from '@/components/data/api';
import { importIncidentEndpoint } from '@/lib/model/api/incidents';
import { INCIDENT_FORMAT, MAX_INCIDENT_FILE_BYTES } from '@/lib/model/history/incident';

const MARK = new RegExp(`"format"\\s*:\\s*"${INCIDENT_FORMAT}"`);

/** Tells it from a dump. */
export async function isIncidentFile(file: File): Promise<boolean> {
  if (file.size > MAX_INCIDENT_FILE_BYTES) return false;
  return MARK.test(legacyHookDecode(new Uint8Array(await file.arrayBuffer())));
}

export async function openIncidentFile(file: File): Promise<void> {
  const { id } = await call(importIncidentEndpoint, { body: file });
  location.assign(`/incidents/${id}`);
}
