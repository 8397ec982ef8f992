'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { FlaskConical, X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { call, hasStatus, useEndpoint } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import { Button } from '@/components/ui/button';
import { rehearsalEndpoint, resetRehearsalEndpoint } from '@/lib/model/api/actions';
import { objectEndpoint } from '@/lib/model/api/objects';
import { counted } from '@/lib/model/text/sentence';
import { ActionDialog } from './action-dialog';
import { AdoptDialog } from './adopt-dialog';
import {
  closeDialog,
  confirmAction,
  offerUndo,
  type Undoable,
  useOpenDialog,
  useUndoable,
} from './open-dialog';

function Bar({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div
      role="status"
      aria-label={label}
      className="pointer-events-auto flex max-w-xl items-center gap-2 rounded-lg border border-edge bg-surface py-1.5 pr-1.5 pl-3 wrap-anywhere shadow-lg"
    >
      {children}
    </div>
  );
}

function UndoBar({ uid, message, undo }: Undoable): ReactNode {
  const params = { name: useWorkspace().cluster, uid };
  const { error } = useEndpoint(objectEndpoint, { params }, { refreshOn: ['objects'] });
  const isGone = hasStatus(error, 404);
  return (
    <Bar label="Adopted">
      {message} {isGone && 'It has gone, so there is nothing to undo.'}
      {!isGone && (
        <Button size="small" onClick={() => confirmAction(undo)}>
          Undo
        </Button>
      )}
      <Button size="small" variant="quiet" aria-label="Dismiss" onClick={() => offerUndo(undefined)}>
        <X />
      </Button>
    </Bar>
  );
}

/** Stands for as long as the screen shows something other than the dump itself. */
function RehearsalBar(): ReactNode {
  const params = { name: useWorkspace().cluster };
  const queries = useQueryClient();
  const steps = useEndpoint(rehearsalEndpoint, { params }, { refreshOn: ['objects'] }).data?.steps ?? [];
  const reset = useMutation({
    mutationFn: () => call(resetRehearsalEndpoint, { params }),
    onSuccess: () => queries.invalidateQueries(),
  });
  if (steps.length === 0) return null;
  return (
    <Bar label="Rehearsal">
      <FlaskConical className="size-4 shrink-0 text-warn" />
      <span title={steps.map(({ summary }) => summary).join('\n')}>
        <b className="font-semibold">Rehearsal.</b>{' '}
        {reset.error?.message ?? `This is a forecast of the dump after ${counted(steps.length, 'action')}.`}
      </span>
      <Button size="small" disabled={reset.isPending} onClick={() => reset.mutate()}>
        Reset
      </Button>
    </Bar>
  );
}

/** The dialogs and bars of all actions. Mount it once, inside a live workspace. */
export function ActionHost(): ReactNode {
  const { cluster, mode } = useWorkspace();
  const opened = useOpenDialog();
  const undoable = useUndoable();
  useEffect(
    () => () => {
      closeDialog();
      offerUndo(undefined);
    },
    [cluster],
  );
  return (
    <>
      {opened?.type === 'confirm' && <ActionDialog type={opened.action.type} action={opened.action} />}
      {opened?.type === 'adopt' && <AdoptDialog detail={opened.detail} />}
      <div className="pointer-events-none fixed inset-x-3 bottom-28 z-30 flex flex-col items-center gap-2">
        {undoable && !opened && <UndoBar key={undoable.uid} {...undoable} />}
        {(mode === 'dump' || mode === 'sample') && <RehearsalBar />}
      </div>
    </>
  );
}
