'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import type { Fix } from '@/lib/model/actions/action';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Ref } from '@/lib/model/objects/ref';
import { counted } from '@/lib/model/text/sentence';
import type { Judgement } from '@/lib/model/controllers/verdict';
import { confirmAction, openDialog } from './open-dialog';

// These have no room for the consequences, so each opens a dialog, even for what could be done in one click.

export function FixButton({ fix }: { fix: Fix }): ReactNode {
  return (
    <Button size="small" onClick={() => confirmAction(fix.action)}>
      {fix.label}…
    </Button>
  );
}

export function RemoveFinalizerButton({
  object,
  judgement: { name },
}: {
  object: Ref;
  judgement: Judgement;
}): ReactNode {
  return (
    <Button
      size="small"
      aria-label={`Remove ${name}`}
      onClick={() => confirmAction({ type: 'remove-finalizer', uids: [object.uid], finalizer: name })}
    >
      Remove…
    </Button>
  );
}

export function ClearFinalizerButton({ finalizer, uids }: { finalizer: string; uids: string[] }): ReactNode {
  const label = `Remove from ${counted(uids.length, 'object')}`;
  return <FixButton fix={{ label, action: { type: 'remove-finalizer', uids, finalizer } }} />;
}

export function AdoptButton({ detail }: { detail: Detail }): ReactNode {
  return (
    <Button size="small" onClick={() => openDialog({ type: 'adopt', detail })}>
      Adopt…
    </Button>
  );
}
