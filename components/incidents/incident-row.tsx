'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call } from '@/components/data/api';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { qualifiedName } from '@/components/ui/object-link';
import { formatMoment } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';
import { deleteIncidentEndpoint, incidentsEndpoint } from '@/lib/model/api/incidents';
import type { IncidentSummary } from '@/lib/model/history/incident';

const SEVERITY_TONES = { critical: 'bad', warning: 'warn', info: 'neutral' } as const;

function DeleteDialog({ incident, onClose }: { incident: IncidentSummary; onClose: () => void }): ReactNode {
  const client = useQueryClient();
  const remove = useMutation({
    mutationFn: () => call(deleteIncidentEndpoint, { params: { id: incident.id } }),
    onSuccess: () => {
      toast('Incident deleted');
      return client.invalidateQueries({ queryKey: [incidentsEndpoint.path] });
    },
  });
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title="Delete this incident?"
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="danger" disabled={remove.isPending} onClick={() => remove.mutate()}>
            Delete incident
          </Button>
        </>
      }
    >
      <p className="wrap-anywhere">
        The link to <b className="font-semibold">{incident.title}</b> stops working for everyone, and this
        cannot be undone. The cluster and the audit log are not touched.
      </p>
      {remove.error && <Notice tone="bad">{remove.error.message}</Notice>}
    </Dialog>
  );
}

export function IncidentRow({ incident }: { incident: IncidentSummary }): ReactNode {
  const { id, title, object, cluster, severity, capturedAt, capturedBy, imported, editable } = incident;
  const [isDeleting, setDeleting] = useState(false);
  return (
    <li className="flex items-center gap-2 pr-2 hover:bg-hover">
      <a href={`/incidents/${id}`} className="min-w-0 flex-1 px-4 py-2.5 wrap-anywhere -outline-offset-2">
        <span className="flex flex-wrap items-center gap-x-2">
          <span className="font-semibold">{title}</span>
          {severity && <Badge tone={SEVERITY_TONES[severity]}>{severity}</Badge>}
          {incident.past && <Badge>as at {formatMoment(incident.past.at)}</Badge>}
          {imported && <Badge>imported</Badge>}
        </span>
        <span className="flex flex-wrap justify-between gap-x-4 text-sm text-muted">
          <span>
            {object.kind} {qualifiedName(object)} · {cluster.name}
          </span>
          <span>
            {capturedBy} · <time dateTime={capturedAt}>{formatMoment(capturedAt)}</time>
          </span>
        </span>
      </a>
      {editable ? (
        <Button variant="quiet" size="icon" aria-label={`Delete ${title}`} onClick={() => setDeleting(true)}>
          <Trash2 />
        </Button>
      ) : (
        <span className="w-8" />
      )}
      {isDeleting && <DeleteDialog incident={incident} onClose={() => setDeleting(false)} />}
    </li>
  );
}
