'use client';

import { useMutation } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { PagedList } from '@/components/records/paged-list';
import { SearchField } from '@/components/ui/search-field';
import { useUrlFilter } from '@/components/data/use-url-filter';
import { call } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { incidentsEndpoint } from '@/lib/model/api/incidents';
import { openIncidentFile } from './open-file';
import { IncidentRow } from './incident-row';

export function IncidentList(): ReactNode {
  const [{ q }] = useUrlFilter();
  const chooser = useRef<HTMLInputElement>(null);
  const importing = useMutation({ mutationFn: openIncidentFile });

  return (
    <div className="space-y-3">
      <search className="flex flex-wrap gap-2">
        <SearchField label="Search titles, notes, objects and authors" />
        <Button disabled={importing.isPending} onClick={() => chooser.current?.click()}>
          <Upload />
          Open an incident file…
        </Button>
        <input
          ref={chooser}
          type="file"
          hidden
          onChange={({ target }) => {
            if (target.files?.[0]) importing.mutate(target.files[0]);
            // So that the same file can be chosen again.
            target.value = '';
          }}
        />
      </search>
      {importing.error && (
        <Notice tone="bad">
          {importing.variables.name} was not opened. {importing.error.message}
        </Notice>
      )}
      <PagedList
        noun="incidents"
        queryKey={[incidentsEndpoint.path, q]}
        fetchPage={(cursor, signal) => call(incidentsEndpoint, { query: { q, cursor }, signal })}
        empty={
          q
            ? 'No incident matches this search.'
            : 'No incidents yet. Select an object in the live view and press Share to keep what you see.'
        }
      >
        {(incident) => <IncidentRow incident={incident} />}
      </PagedList>
    </div>
  );
}
