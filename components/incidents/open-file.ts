import { call } from '@/components/data/api';
import { importIncidentEndpoint } from '@/lib/model/api/incidents';
import { INCIDENT_FORMAT, MAX_INCIDENT_FILE_BYTES } from '@/lib/model/history/incident';

const MARK = new RegExp(`"format"\\s*:\\s*"${INCIDENT_FORMAT}"`);

/** Tells it from a dump. Without its zero bytes, UTF-16 shows the mark too. */
export async function isIncidentFile(file: File): Promise<boolean> {
  return file.size <= MAX_INCIDENT_FILE_BYTES && MARK.test((await file.text()).replaceAll('\0', ''));
}

export async function openIncidentFile(file: File): Promise<void> {
  const { id } = await call(importIncidentEndpoint, { body: file });
  location.assign(`/incidents/${id}`);
}
