import type { GraphQuery } from '@/lib/model/diagnosis/neighbourhood';
import { MAX_TITLE_LENGTH } from '@/lib/model/history/incident';
import { refOf } from '@/lib/model/objects/ref';
import type { NewIncident } from '@/lib/storage/incident-store';
import type { Observed } from './observed';
import { captureScene } from './scene';
import { titleFor } from './title';

/** An incident of what the viewer has on the screen now, ready to be stored. */
export async function freeze(
  observed: Observed,
  { title, notes = '', ...query }: GraphQuery & { title?: string; notes?: string },
  author: () => Promise<string> | string,
): Promise<Omit<NewIncident, 'owner'>> {
  const capturedAt = new Date().toISOString();
  const { scene, focus } = await captureScene(observed, query);
  return {
    title:
      title || `${observed.rehearsed > 0 ? 'Rehearsal: ' : ''}${titleFor(focus)}`.slice(0, MAX_TITLE_LENGTH),
    notes,
    header: {
      cluster: observed.identity,
      source: observed.source,
      object: refOf(focus.object),
      severity: focus.findings[0]?.severity,
      capturedAt,
      capturedBy: await author(),
      rehearsed: observed.rehearsed || undefined,
      past: observed.diagnosis.past,
    },
    scene,
    importedActions: [],
  };
}
