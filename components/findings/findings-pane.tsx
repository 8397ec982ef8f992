import { clsx } from 'clsx';
import { CircleCheck, EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useViewState } from '@/components/data/view-state';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { ViewLink } from '@/components/ui/view-link';
import type { Headline } from '@/lib/model/diagnosis/headline';
import { formatCount } from '@/lib/model/text/sentence';
import { FindingRow } from './finding-row';
import { type FindingList, GROUP_NAMES, type GroupName, groupOfFinding, GROUPS } from './groups';
import { NOTHING_SHOWN, ShowBar, type ShownCounts, useShown } from './show-bar';

interface FindingsPaneProps {
  lists: Record<GroupName, FindingList & ShownCounts> | undefined;
  current: Headline | undefined;
  /** Shown until `lists` can be trusted. */
  placeholder: ReactNode;
  /** Why an empty list may not mean that all is well. */
  caveat?: string;
  browse: ReactNode;
  /** Absent once no more can be loaded. */
  onMore?: () => void;
}

function Tab({ name, active, children }: { name: string; active: boolean; children: ReactNode }): ReactNode {
  return (
    <ViewLink
      to={{ tab: name, kind: undefined }}
      aria-current={active}
      className={clsx(
        'grow rounded-lg px-1 py-1 text-center font-medium whitespace-nowrap',
        active ? 'bg-soft' : 'text-body hover:bg-hover',
      )}
    >
      {children}
    </ViewLink>
  );
}

export function FindingsPane({
  lists,
  current,
  placeholder,
  caveat,
  browse,
  onMore,
}: FindingsPaneProps): ReactNode {
  const { tab, ns } = useViewState().state;
  const fallback = current ? groupOfFinding(current) : 'stuck';
  const group = tab === 'browse' ? undefined : (GROUP_NAMES.find((name) => name === tab) ?? fallback);
  const list = group && lists?.[group];
  const shown = useShown();
  const empty = shown ? NOTHING_SHOWN[shown] : GROUPS[group ?? fallback];
  const accepted = shown ? 0 : (list?.acceptedCount ?? 0);
  return (
    <>
      <nav
        aria-label="Lists"
        className="flex min-h-12 shrink-0 flex-wrap items-center border-b px-2 py-1 lg:max-xl:px-1 lg:max-xl:text-xs"
      >
        {GROUP_NAMES.map((name) => {
          const total = lists?.[name].total ?? 0;
          return (
            <Tab key={name} name={name} active={name === group}>
              {GROUPS[name].label}
              {total > 0 && ` ${total > 99 ? '99+' : total}`}
            </Tab>
          );
        })}
        <Tab name="browse" active={!group}>
          Browse
        </Tab>
      </nav>
      {group && <ShowBar newCount={list?.newCount} acceptedCount={list?.acceptedCount} />}
      <div key={group} className="relative min-h-0 flex-1 overflow-y-auto">
        {!group && browse}
        {group && !list && placeholder}
        {group && list?.total === 0 && (
          <EmptyState
            icon={caveat ? EyeOff : CircleCheck}
            title={
              caveat ? 'Nothing found so far' : accepted > 0 ? 'Nothing but what is accepted' : empty.calm
            }
          >
            {ns && <p>This is namespace {ns} only.</p>}
            <p>{caveat ?? empty.about}</p>
          </EmptyState>
        )}
        {list && list.total > 0 && (
          <ul aria-label="Findings">
            {list.items.map((finding) => (
              <FindingRow key={finding.id} finding={finding} current={finding.id === current?.id} />
            ))}
          </ul>
        )}
        {list && list.items.length < list.total && (
          <div className="space-y-2 p-4 text-center text-muted">
            <p>
              The worst {formatCount(list.items.length)} of {formatCount(list.total)}.
            </p>
            {onMore ? (
              <Button onClick={onMore}>Show more</Button>
            ) : (
              <p>Choose a namespace to see the others.</p>
            )}
          </div>
        )}
      </div>
    </>
  );
}
