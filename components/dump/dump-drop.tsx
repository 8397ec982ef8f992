'use client';

import { FileUp } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { call } from '@/components/data/api';
import { isIncidentFile, openIncidentFile } from '@/components/incidents/open-file';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { Spinner } from '@/components/ui/spinner';
import { MAX_UPLOAD_BYTES, uploadDumpEndpoint } from '@/lib/model/api/dumps';
import { messageOf } from '@/lib/model/errors/problem';
import { useFileDrop } from './use-file-drop';

const INPUT_ID = 'dump-file';
const FORMATS =
  'kubectl’s JSON or YAML, a support bundle, a must-gather or an Ownerscope dump, also as .tar.gz or .zip.';

/** Opens the file chooser of the page's `DumpDrop`. */
export function chooseDump(): void {
  document.getElementById(INPUT_ID)?.click();
}

/** Opens a dump that is dropped on the window, or chosen after `chooseDump`. */
export function DumpDrop(): ReactNode {
  const [state, setState] = useState<{ reading: string } | { error: string }>();
  const upload = useRef<AbortController>(null);

  const open = async (file: File): Promise<void> => {
    if (file.size > MAX_UPLOAD_BYTES) {
      const limit = `${MAX_UPLOAD_BYTES / 2 ** 20} MiB`;
      setState({
        error: `${file.name} is over the upload limit of ${limit}. Start Ownerscope with --from instead.`,
      });
      return;
    }
    upload.current?.abort();
    const { signal } = (upload.current = new AbortController());
    setState({ reading: file.name });
    try {
      if (await isIncidentFile(file)) {
        await openIncidentFile(file);
        return;
      }
      const { name } = await call(uploadDumpEndpoint, { query: { filename: file.name }, body: file, signal });
      location.assign(`/?${new URLSearchParams({ cluster: name }).toString()}`);
      setState(undefined);
    } catch (error) {
      if (!signal.aborted) setState({ error: messageOf(error) });
    }
  };
  const close = (): void => {
    upload.current?.abort();
    setState(undefined);
  };
  const isOver = useFileDrop(({ files: [file, ...others], items }) => {
    const isFolder = [...items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    if (file && others.length === 0 && !isFolder) void open(file);
    else setState({ error: 'Drop one file. Pack a folder or several files as .zip or .tar.gz first.' });
  });
  const error = state && 'error' in state ? state.error : undefined;

  return (
    <>
      <input
        id={INPUT_ID}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) void open(file);
          // So that the same file can be chosen again once it is mended.
          target.value = '';
        }}
      />
      {isOver && (
        <div className="pointer-events-none fixed inset-0 z-50 grid place-items-center bg-scrim p-6">
          <div className="max-w-md space-y-2 rounded-xl border-2 border-dashed border-edge bg-surface p-8 text-center shadow-2xl">
            <FileUp className="mx-auto size-8 text-muted" />
            <p className="text-lg font-semibold">Drop a dump to open it</p>
            <p className="text-muted">{FORMATS}</p>
          </div>
        </div>
      )}
      <Dialog
        open={state !== undefined}
        onOpenChange={close}
        title={error ? 'The file could not be opened' : 'Opening a dump'}
        footer={
          <>
            {error && <Button onClick={chooseDump}>Choose another file</Button>}
            <Button onClick={close}>{error ? 'Dismiss' : 'Cancel'}</Button>
          </>
        }
      >
        {state && 'reading' in state && <Spinner>Reading {state.reading}…</Spinner>}
        {error && <Notice tone="bad">{error}</Notice>}
        <p className="text-muted">
          {error
            ? `Ownerscope opens ${FORMATS}`
            : 'The server keeps its owners and finalizers in memory, and no Secret values.'}
        </p>
      </Dialog>
    </>
  );
}
