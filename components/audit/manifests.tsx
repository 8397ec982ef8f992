'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { request } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { saveFile } from '@/components/ui/download';
import { Notice } from '@/components/ui/notice';
import type { QueryInput } from '@/lib/model/api/endpoint';
import { savedManifestsEndpoint } from '@/lib/model/api/manifests';
import { withVisibleMarks } from '@/lib/model/text/invisible';

type Wanted = QueryInput<typeof savedManifestsEndpoint>;

async function fetchFile(query: Wanted): Promise<Blob> {
  return (await request(savedManifestsEndpoint, { query })).blob();
}

/** The manifests that an action or a run saved or, with `uid`, one of them. */
export function ManifestLinks({ batch, uid, children }: Wanted & { children?: ReactNode }): ReactNode {
  const file = useMutation({
    mutationFn: async (form: Wanted['form']) =>
      saveFile(
        await fetchFile({ batch, uid, form }),
        `${uid ? 'manifest' : 'manifests'}-${(uid ?? batch).slice(0, 8)}-${form ?? ''}.yaml`,
      ),
  });
  return (
    <div role="group" aria-label={uid ? 'Its manifest' : 'All saved manifests'} className="space-y-1.5">
      <div className="flex flex-wrap items-center gap-1.5 text-sm text-muted">
        {uid ? 'Its manifest' : 'All saved manifests'}
        {children}
        <Button size="small" onClick={() => file.mutate('saved')}>
          Download
        </Button>
        <Button
          size="small"
          title="Without UID, status, owners and finalizers"
          onClick={() => file.mutate('apply')}
        >
          Download for kubectl apply
        </Button>
      </div>
      {file.error && <Notice tone="warn">{file.error.message}</Notice>}
    </div>
  );
}

export function SavedManifest({ batch, uid }: { batch: string; uid: string }): ReactNode {
  const text = useMutation({ mutationFn: async () => (await fetchFile({ batch, uid })).text() });
  return (
    <>
      <ManifestLinks batch={batch} uid={uid}>
        <Button
          size="small"
          aria-expanded={text.isSuccess}
          onClick={() => (text.isSuccess ? text.reset() : text.mutate())}
        >
          {text.isSuccess ? 'Hide' : 'Show'}
        </Button>
      </ManifestLinks>
      {text.error && <Notice tone="warn">{text.error.message}</Notice>}
      {text.data && (
        <pre tabIndex={0} className="max-h-96 overflow-auto rounded-lg border bg-surface p-3 text-sm">
          {withVisibleMarks(text.data)}
        </pre>
      )}
    </>
  );
}
