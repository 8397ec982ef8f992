import { request } from '@/components/data/api';
import { incidentFileEndpoint, incidentMarkdownEndpoint } from '@/lib/model/api/incidents';

/** A browser may still be reading the blob when the click returns. */
const KEEP_BLOB_MS = 60_000;

interface Named {
  id: string;
  title?: string;
}

export function saveAs(blob: Blob, { id, title = '' }: Named, extension: string): void {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const link = document.createElement('a');
  link.download = `${['incident', ...words].join('-').slice(0, 60)}-${id.slice(0, 6)}.${extension}`;
  link.href = URL.createObjectURL(blob);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_BLOB_MS);
}

export async function download(incident: Named, extension: 'json' | 'md'): Promise<void> {
  const endpoint = extension === 'json' ? incidentFileEndpoint : incidentMarkdownEndpoint;
  const response = await request(endpoint, { params: { id: incident.id } });
  saveAs(await response.blob(), incident, extension);
}
