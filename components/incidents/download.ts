import { request } from '@/components/data/api';
import { incidentFileEndpoint, incidentMarkdownEndpoint } from '@/lib/model/api/incidents';
import { saveFile } from '@/components/ui/download';

interface Named {
  id: string;
  title?: string;
}

export function saveAs(blob: Blob, { id, title = '' }: Named, extension: string): void {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  saveFile(blob, `${['incident', ...words].join('-').slice(0, 60)}-${id.slice(0, 6)}.${extension}`);
}

export async function download(incident: Named, extension: 'json' | 'md'): Promise<void> {
  const endpoint = extension === 'json' ? incidentFileEndpoint : incidentMarkdownEndpoint;
  const response = await request(endpoint, { params: { id: incident.id } });
  saveAs(await response.blob(), incident, extension);
}
