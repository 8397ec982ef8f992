import { keepPreviousData } from '@tanstack/react-query';
import { Ellipsis, Folder } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useEndpoint } from '@/components/data/api';
import { KEEP_HEALTH_MS } from '@/components/data/use-map';
import { toNamespaceMap, useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { Badge } from '@/components/ui/badge';
import { TallyBadges } from '@/components/ui/health';
import { ViewLink } from '@/components/ui/view-link';
import { healthEndpoint, type Overview } from '@/lib/model/api/views';
import { formatCount } from '@/lib/model/text/sentence';
import { LINK_ROW, ListHeading } from './rows';

const FIRST = 6;
const MORE = 200;

/** The first few, the chosen one and those where something fails. Health is fetched for those only. */
export function NamespaceList({ namespaces }: Pick<Overview, 'namespaces'>): ReactNode {
  const { cluster } = useWorkspace();
  const { ns } = useViewState().state;
  const [limit, setLimit] = useState(FIRST);
  const asked = namespaces.flatMap(({ name }, index) => (index < FIRST || name === ns ? name : []));
  const health = useEndpoint(
    healthEndpoint,
    { params: { name: cluster }, query: { namespace: asked } },
    { refreshOn: ['objects'], refetchInterval: KEEP_HEALTH_MS, placeholderData: keepPreviousData },
  );
  const tallies = new Map(health.data?.items.map(({ name, tally }) => [name, tally]));
  const shown = namespaces.filter(
    ({ name }, index) => index < limit || name === ns || tallies.get(name)?.failing,
  );
  return (
    <>
      <ListHeading>Namespaces</ListHeading>
      <ul aria-label="Namespaces">
        {shown.map(({ name, count, terminating }) => {
          const tally = tallies.get(name);
          return (
            <li key={name}>
              <ViewLink to={toNamespaceMap(name)} aria-current={name === ns} className={LINK_ROW}>
                <Folder /> <span className="flex-1 truncate">{name}</span>{' '}
                {terminating ? (
                  <Badge tone="warn">terminating</Badge>
                ) : (
                  tally && <TallyBadges tally={tally} brief />
                )}{' '}
                <span className="font-normal text-body tabular-nums">{formatCount(count)}</span>
              </ViewLink>
            </li>
          );
        })}
        {shown.length < namespaces.length && (
          <li>
            <button type="button" className={`${LINK_ROW} w-full`} onClick={() => setLimit(limit + MORE)}>
              <Ellipsis /> {formatCount(namespaces.length - shown.length)} more
            </button>
          </li>
        )}
      </ul>
    </>
  );
}
