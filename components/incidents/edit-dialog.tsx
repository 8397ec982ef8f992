'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { type ReactNode, useId, useState } from 'react';
import { call, hasStatus } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Input, inputClass } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { editIncidentEndpoint, incidentEndpoint } from '@/lib/model/api/incidents';
import { type Incident, MAX_NOTES_LENGTH, MAX_TITLE_LENGTH } from '@/lib/model/history/incident';

export function EditDialog({ incident, onClose }: { incident: Incident; onClose: () => void }): ReactNode {
  const form = useId();
  const client = useQueryClient();
  const [title, setTitle] = useState(incident.title);
  const [notes, setNotes] = useState(incident.notes);
  const save = useMutation({
    mutationFn: () =>
      call(editIncidentEndpoint, {
        params: { id: incident.id },
        body: { title, notes, revision: incident.revision },
      }),
    onSettled: () => client.invalidateQueries({ queryKey: [incidentEndpoint.path] }),
    onSuccess: onClose,
  });
  const hasClashed = hasStatus(save.error, 409);

  return (
    <Dialog
      open
      onOpenChange={onClose}
      title="Title and notes"
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            type="submit"
            form={form}
            variant="primary"
            disabled={save.isPending || title.trim() === ''}
          >
            {hasClashed ? 'Replace their version' : 'Save'}
          </Button>
        </>
      }
    >
      <form
        id={form}
        className="space-y-3"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate();
        }}
      >
        <label className="grid gap-1">
          Title
          <Input
            required
            maxLength={MAX_TITLE_LENGTH}
            value={title}
            onChange={(event) => setTitle(event.target.value)}
          />
        </label>
        <label className="grid gap-1">
          Notes
          <textarea
            rows={8}
            maxLength={MAX_NOTES_LENGTH}
            value={notes}
            onChange={(event) => setNotes(event.target.value)}
            className={clsx(inputClass, 'resize-y')}
          />
        </label>
      </form>
      {save.error && <Notice tone="bad">{save.error.message}</Notice>}
      {hasClashed && (
        <Notice className="whitespace-pre-wrap">
          Their version: <b className="font-semibold">{incident.title}</b>
          {`\n${incident.notes}`}
        </Notice>
      )}
    </Dialog>
  );
}
