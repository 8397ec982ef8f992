'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { call } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { Button } from '@/components/ui/button';
import { copyText } from '@/components/ui/copy-button';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { shareIncidentEndpoint } from '@/lib/model/api/incidents';
import { graphQuerySchema } from '@/lib/model/diagnosis/neighbourhood';
import { ShareDialog } from './share-dialog';

/** Freezes what is on the screen, and copies its link. */
export function ShareButton(): ReactNode {
  const { cluster, uid } = useWorkspace();
  const { view, expand } = useViewState().state;
  const share = useMutation({
    mutationFn: async (selected: string) => {
      const query = graphQuerySchema.safeParse({ uid: selected, view, expand }).data ?? { uid: selected };
      const link = await call(shareIncidentEndpoint, { body: { cluster, ...query } });
      return { link, isCopied: await copyText(link.url) };
    },
  });

  return (
    <>
      <Button
        variant="primary"
        disabled={uid === undefined}
        // Not disabled meanwhile, so that it keeps the focus for the dialog to return to.
        aria-busy={share.isPending}
        className="aria-busy:opacity-60"
        onClick={({ detail: clicks }) =>
          clicks < 2 && uid !== undefined && !share.isPending && share.mutate(uid)
        }
      >
        Share
      </Button>
      {share.data && <ShareDialog {...share.data} onClose={share.reset} />}
      {share.error && (
        <Dialog open onOpenChange={share.reset} title="The incident was not saved">
          <Notice tone="bad">{share.error.message}</Notice>
        </Dialog>
      )}
    </>
  );
}
