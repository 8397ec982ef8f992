'use client';

import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, buttonClass } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Dialog } from '@/components/ui/dialog';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import type { IncidentLink } from '@/lib/model/api/incidents';
import { download } from './download';

interface ShareDialogProps {
  link: IncidentLink;
  isCopied: boolean;
  onClose: () => void;
}

export function ShareDialog({ link, isCopied, onClose }: ShareDialogProps): ReactNode {
  const file = useMutation({ mutationFn: () => download(link, 'json') });
  return (
    <Dialog
      open
      holds
      onOpenChange={onClose}
      title={isCopied ? 'Link copied' : 'Incident saved'}
      footer={
        <>
          <Button disabled={file.isPending} onClick={() => file.mutate()}>
            <Download />
            Download file
          </Button>
          <a href={`/incidents/${link.id}`} className={buttonClass({ variant: 'primary' })}>
            Open incident
          </a>
        </>
      }
    >
      <p className="text-body">
        It shows this graph, its findings and their evidence as they are now, also once the objects are gone.
        Open it to add a title and notes.
      </p>
      <div className="flex gap-2">
        <Input
          readOnly
          aria-label="Link"
          value={link.url}
          onFocus={(event) => event.target.select()}
          className="min-w-0 flex-1"
        />
        <CopyButton text={link.url}>Copy</CopyButton>
      </div>
      {link.loopback && (
        <Notice tone="warn">
          This link works only on this machine. For a colleague, download the file: any Ownerscope opens it
          from its Incidents page.
        </Notice>
      )}
      {file.error && <Notice tone="bad">{file.error.message}</Notice>}
    </Dialog>
  );
}
