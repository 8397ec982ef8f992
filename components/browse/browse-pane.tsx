import { keepPreviousData } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useEndpoint } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { Button } from '@/components/ui/button';
import { KindIcon } from '@/components/ui/kind-mark';
import { Pending } from '@/components/ui/pending';
import { SearchField } from '@/components/ui/search-field';
import { ViewLink } from '@/components/ui/view-link';
import { objectsEndpoint } from '@/lib/model/api/views';
import { formatCount, plural } from '@/lib/model/text/sentence';
import { ClusterPages } from './cluster-pages';
import { NamespaceList } from './namespace-list';
import { ObjectRow } from './object-row';
import { LINK_ROW, ListHeading, ROW } from './rows';
import { useOverview } from './use-overview';

const PAGE = 100;
const MAX_LISTED = 1000;

function Filter({ label }: { label: string }): ReactNode {
  return (
    <div className="sticky top-0 bg-panel px-3 py-2">
      <SearchField label={label} parameter="match" className="w-full" />
    </div>
  );
}

function Lists(): ReactNode {
  const overview = useOverview();
  const { match: typed = '' } = useViewState().state;
  if (!overview.data) return <Pending query={overview} what="the namespaces" />;
  const kinds = overview.data.kinds
    .filter(({ groupKind }) => groupKind.toLowerCase().includes(typed.trim().toLowerCase()))
    .sort((a, b) => a.groupKind.localeCompare(b.groupKind));
  return (
    <>
      <NamespaceList namespaces={overview.data.namespaces} />
      <ClusterPages />
      <ListHeading>Objects by kind</ListHeading>
      <Filter label="Filter kinds" />
      <ul aria-label="Kinds">
        {kinds.map(({ groupKind, kind, count }) => (
          <li key={groupKind}>
            <ViewLink to={{ kind: groupKind }} title={groupKind} className={LINK_ROW}>
              <KindIcon kind={kind} />
              <span className="flex-1 truncate text-muted">
                <span className="text-ink">{kind}</span>{' '}
                <span className="text-sm">{groupKind.slice(kind.length + 1)}</span>
              </span>{' '}
              <span className="text-muted tabular-nums">{formatCount(count)}</span>
            </ViewLink>
          </li>
        ))}
      </ul>
      {kinds.length === 0 && (
        <p className="px-4 py-2 text-muted">
          {typed ? 'No kind has that in its name.' : 'No objects are in sight here.'}
        </p>
      )}
    </>
  );
}

function Objects({ groupKind }: { groupKind: string }): ReactNode {
  const { cluster, uid } = useWorkspace();
  const { ns, match: typed } = useViewState().state;
  const [limit, setLimit] = useState(PAGE);
  const objects = useEndpoint(
    objectsEndpoint,
    { params: { name: cluster }, query: { kind: groupKind, namespace: ns, q: typed, limit } },
    { refreshOn: ['objects'], placeholderData: keepPreviousData },
  );
  const { items = [], total = 0 } = objects.data ?? {};
  const title = plural(groupKind.replace(/\..*/, ''));
  return (
    <>
      <ViewLink
        to={{ kind: undefined }}
        title="Back to all kinds"
        className="flex items-center gap-1 px-2.5 pt-3 font-semibold hover:underline"
      >
        <ChevronLeft className="size-4 shrink-0 text-muted" />
        <span className="sr-only">Back to all kinds from </span>
        <span className="truncate">{title}</span>
      </ViewLink>
      <Filter label="Filter by name" />
      {!objects.data && <Pending query={objects} what={`the ${title}`} />}
      <ul aria-label={title}>
        {items.map((item) => (
          <li key={item.object.uid}>
            <ViewLink
              to={{ uid: item.object.uid }}
              aria-current={item.object.uid === uid}
              className={clsx(
                ROW,
                item.object.uid === uid ? 'bg-hover shadow-[inset_3px_0] shadow-accent' : 'hover:bg-hover',
              )}
            >
              <ObjectRow {...item} />
            </ViewLink>
          </li>
        ))}
      </ul>
      {objects.data?.total === 0 && (
        <p className="px-4 py-2 wrap-anywhere text-muted">
          No {title} {typed ? 'match' : 'are in sight'}
          {ns && ` in namespace ${ns}`}.
        </p>
      )}
      {items.length < total && (
        <div className="space-y-2 p-4 text-center text-muted">
          <p>
            {formatCount(items.length)} of {formatCount(total)}. Filter by name to find the others.
          </p>
          {limit < MAX_LISTED && <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>}
        </div>
      )}
    </>
  );
}

/** Namespaces, pages and kinds; then the objects of one kind, in the namespace that is chosen. */
export function BrowsePane(): ReactNode {
  const { kind } = useViewState().state;
  return kind ? <Objects key={kind} groupKind={kind} /> : <Lists />;
}
