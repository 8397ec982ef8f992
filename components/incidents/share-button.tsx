'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { call } from '@/components/data/api';
import { graphQueryOf, mapQueryOf, useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { Button } from '@/components/ui/button';
import { copyText } from '@/components/ui/copy-button';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import type { BodyInput } from '@/lib/model/api/endpoint';
import { shareIncidentEndpoint } from '@/lib/model/api/incidents';
import { mapEndpoint } from '@/lib/model/api/views';
import { sortOf } from '@/lib/model/diagnosis/manager';
import type { MapQuery } from '@/lib/model/diagnosis/owner-map';
import { ShareDialog } from './share-dialog';

type Subject = Omit<BodyInput<typeof shareIncidentEndpoint>, 'cluster'>;

/** A map with no card selected is shared under the object that stands for it. */
async function wholeMap(cluster: string, query: MapQuery): Promise<Subject> {
  const { subject, manager, namespace = '' } = await call(mapEndpoint, { params: { name: cluster }, query });
  if (!subject) throw new Error('Nothing is on this map.');
  const title = manager ? `${sortOf(manager)} ${manager.name}` : `Namespace ${namespace}`;
  return { uid: subject.uid, title, map: { ...query, isWhole: true } };
}

/** Freezes what is on the screen, and copies its link. */
export function ShareButton(): ReactNode {
  const { cluster, uid, at } = useWorkspace();
  const { state } = useViewState();
  const map = mapQueryOf(state);
  const share = useMutation({
    mutationFn: async () => {
      const subject =
        uid === undefined
          ? await wholeMap(cluster, { ...(state.group ? { manager: state.group } : map), at })
          : { ...graphQueryOf(state), uid, map };
      const link = await call(shareIncidentEndpoint, { body: { cluster, ...subject, at } });
      return { link, isCopied: await copyText(link.url) };
    },
  });

  return (
    <>
      <Button
        variant="primary"
        disabled={uid === undefined && !map}
        // Not disabled meanwhile, so that it keeps the focus for the dialog to return to.
        aria-busy={share.isPending}
        className="aria-busy:opacity-60"
        onClick={({ detail: clicks }) => clicks < 2 && !share.isPending && share.mutate()}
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
