'use client';

import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { formatMoment } from '@/components/ui/time';
import { type Incident, rehearsalWarning } from '@/lib/model/history/incident';
import { EditDialog } from './edit-dialog';
import { unsavedEditOf } from './unsaved-edit';

export function IncidentNotes({ incident }: { incident: Incident }): ReactNode {
  const { title, notes, editable, imported, rehearsed, scene } = incident;
  const [isEditing, setEditing] = useState(() => editable && unsavedEditOf(incident.id) !== undefined);
  const unseen = scene.coverage.kinds - scene.coverage.live;
  return (
    <div className="space-y-1.5 wrap-anywhere">
      <div className="flex items-start justify-between gap-2">
        <h2 className="text-lg font-semibold">{title}</h2>
        {editable && (
          <Button size="small" aria-label="Edit title and notes" onClick={() => setEditing(true)}>
            <Pencil />
            Edit
          </Button>
        )}
      </div>
      {rehearsed && <Notice tone="warn">{rehearsalWarning(rehearsed)}</Notice>}
      {notes && <p className="whitespace-pre-wrap text-body">{notes}</p>}
      {imported && (
        <p className="text-sm text-muted">
          Imported from a file by {imported.by}, {formatMoment(imported.at)}.
        </p>
      )}
      {unseen > 0 && (
        <p
          className="text-sm text-warn"
          title={scene.coverage.gaps.map(({ groupKind }) => groupKind).join(', ')}
        >
          {unseen} of {scene.coverage.kinds} kinds could not be seen when it was captured.
        </p>
      )}
      {isEditing && <EditDialog incident={incident} onClose={() => setEditing(false)} />}
    </div>
  );
}
