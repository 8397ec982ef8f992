'use client';

import { useMutation } from '@tanstack/react-query';
import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useWorkspace } from '@/components/data/workspace-context';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Popover } from '@/components/ui/popover';
import type { Incident } from '@/lib/model/history/incident';
import { download, saveAs } from './download';

const FORMATS = [
  { extension: 'md', name: 'Markdown', use: 'For a postmortem' },
  { extension: 'png', name: 'PNG', use: 'A picture of the graph' },
  { extension: 'json', name: 'JSON', use: 'A file that any Ownerscope opens' },
] as const;

export function ExportMenu({ incident }: { incident: Incident }): ReactNode {
  const { exportPng } = useWorkspace();
  const [open, setOpen] = useState(false);
  const save = useMutation({
    mutationFn: async (extension: (typeof FORMATS)[number]['extension']) =>
      extension === 'png' ? saveAs(await exportPng(), incident, extension) : download(incident, extension),
    onSuccess: () => setOpen(false),
  });
  return (
    <Popover
      open={open}
      onOpenChange={setOpen}
      label="Export"
      align="end"
      className="w-64 p-1"
      trigger={
        <Button>
          Export
          <ChevronDown />
        </Button>
      }
    >
      {FORMATS.map(({ extension, name, use }) => (
        <button
          key={extension}
          type="button"
          onClick={() => save.mutate(extension)}
          className="block w-full rounded-lg px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-hover"
        >
          <span className="block font-medium">{name}</span>
          <span className="block text-sm text-muted">{use}</span>
        </button>
      ))}
      {save.error && <Notice tone="bad">{save.error.message}</Notice>}
    </Popover>
  );
}
