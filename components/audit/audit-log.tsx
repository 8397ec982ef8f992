'use client';

import type { ReactNode } from 'react';
import { call, useEndpoint } from '@/components/data/api';
import { auditEndpoint } from '@/lib/model/api/audit';
import { sessionEndpoint } from '@/lib/model/api/session';
import { AuditFilters } from './audit-filters';
import { AuditRow } from './audit-row';
import { PagedList } from '@/components/records/paged-list';
import { useUrlFilter } from '@/components/data/use-url-filter';

export function AuditLog(): ReactNode {
  const [filter] = useUrlFilter();
  const { data: session } = useEndpoint(sessionEndpoint, {}, { staleTime: Infinity });
  return (
    <div className="space-y-3">
      <AuditFilters />
      {session?.admin === false && (
        <p className="text-sm text-muted">
          These are your own writes, and others’ to objects that you may list now. The rest are withheld.
        </p>
      )}
      <PagedList
        noun="writes"
        queryKey={[auditEndpoint.path, filter]}
        fetchPage={(cursor, signal) => call(auditEndpoint, { query: { ...filter, cursor }, signal })}
        empty={
          Object.keys(filter).length > 0
            ? 'No write matches these filters.'
            : 'No writes yet. Each change that Ownerscope sends to a cluster is recorded here first.'
        }
      >
        {(entry) => <AuditRow entry={entry} />}
      </PagedList>
    </div>
  );
}
