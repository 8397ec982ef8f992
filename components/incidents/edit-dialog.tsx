'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { type ReactNode, useId, useState } from 'react';
import { call, hasStatus } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Input, inputClass } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { SignInLink } from '@/components/ui/sign-in-link';
import { editIncidentEndpoint, incidentEndpoint } from '@/lib/model/api/incidents';
import { type Incident, MAX_NOTES_LENGTH, MAX_TITLE_LENGTH } from '@/lib/model/history/incident';
import { dropUnsavedEdit, keepUnsavedEdit, type UnsavedEdit, unsavedEditOf } from './unsaved-edit';

export function EditDialog({ incident, onClose }: { incident: Incident; onClose: () => void }): ReactNode {
  const form = useId();
  const client = useQueryClient();
  const { id } = incident;
  const [edit, setEdit] = useState(
    () => unsavedEditOf(id) ?? { title: incident.title, notes: incident.notes, revision: incident.revision },
  );
  const { title, notes } = edit;
  const change = (changes: Partial<UnsavedEdit>): void => {
    setEdit({ ...edit, ...changes });
    keepUnsavedEdit(id, { ...edit, ...changes });
  };
  const finish = (): void => {
    dropUnsavedEdit(id);
    onClose();
  };
  const save = useMutation({
    mutationFn: (revision: number) =>
      call(editIncidentEndpoint, { params: { id }, body: { title, notes, revision } }),
    onSettled: () => client.invalidateQueries({ queryKey: [incidentEndpoint.path] }),
    onSuccess: finish,
  });
  const hasClashed = hasStatus(save.error, 409);

  return (
    <Dialog
      open
      holds
      onOpenChange={onClose}
      title="Title and notes"
      footer={
        <>
          <Button onClick={finish}>Cancel</Button>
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
          save.mutate(hasClashed ? incident.revision : edit.revision);
        }}
      >
        <label className="grid gap-1">
          Title
          <Input
            required
            maxLength={MAX_TITLE_LENGTH}
            value={title}
            onChange={(event) => change({ title: event.target.value })}
          />
        </label>
        <label className="grid gap-1">
          Notes
          <textarea
            rows={8}
            maxLength={MAX_NOTES_LENGTH}
            value={notes}
            onChange={(event) => change({ notes: event.target.value })}
            className={clsx(inputClass, 'resize-y')}
          />
        </label>
      </form>
      {hasStatus(save.error, 401) ? (
        <Notice tone="bad" className="flex items-center justify-between gap-2">
          You are signed out. Your text is kept. <SignInLink />
        </Notice>
      ) : (
        save.error && <Notice tone="bad">{save.error.message}</Notice>
      )}
      {hasClashed && (
        <Notice className="whitespace-pre-wrap">
          Their version: <b className="font-semibold">{incident.title}</b>
          {`\n${incident.notes}`}
        </Notice>
      )}
    </Dialog>
  );
}
