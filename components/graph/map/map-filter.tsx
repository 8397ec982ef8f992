import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { useViewState } from '@/components/data/view-state';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { KindIcon } from '@/components/ui/kind-mark';
import { Popover } from '@/components/ui/popover';
import { SearchField } from '@/components/ui/search-field';
import type { OwnerMap } from '@/lib/model/diagnosis/owner-map';
import { parseSelector } from '@/lib/model/objects/selector';
import { formatCount } from '@/lib/model/text/sentence';
import { listWith } from './open-state';

const CHOICE = 'flex cursor-pointer items-center gap-2 rounded-md px-1.5 py-1 hover:bg-hover';

export function ClearFilter(): ReactNode {
  const { go } = useViewState();
  return (
    <Button size="small" onClick={() => go({ kinds: undefined, labels: undefined, trouble: undefined })}>
      Clear the filter
    </Button>
  );
}

function TroubleAndLabels(): ReactNode {
  const { state, go } = useViewState();
  return (
    <div className="space-y-2.5 border-b pb-2.5">
      <label className={CHOICE}>
        <input
          type="checkbox"
          checked={state.trouble !== undefined}
          onChange={({ target }) => go({ trouble: target.checked ? 'true' : undefined })}
        />
        Trouble only
      </label>
      <SearchField label="Label selector" parameter="labels" className="w-full" />
      <p role="status" className="px-1.5 text-sm text-muted">
        {state.labels && !parseSelector(state.labels) ? (
          <span className="text-bad">That is no selector. </span>
        ) : null}
        As for kubectl: <code>app=web,tier in (a,b)</code>
      </p>
    </div>
  );
}

export function MapFilter({ kinds: all, past }: Pick<OwnerMap, 'kinds' | 'past'>): ReactNode {
  const { state, go } = useViewState();
  const kinds = state.kinds?.split(',') ?? [];
  const count = [...(past ? [] : [state.trouble, state.labels]), state.kinds].filter(Boolean).length;
  const choose = (groupKind: string, isChosen: boolean): void =>
    go((latest) => ({ kinds: listWith(latest.kinds, groupKind, isChosen) }));
  return (
    <Popover
      label="Filter"
      className="w-72 space-y-2.5 p-3"
      trigger={
        <Button className="pr-2">
          Filter {count > 0 && <Badge>{count}</Badge>}
          <ChevronDown className="text-muted" />
        </Button>
      }
    >
      {!past && <TroubleAndLabels />}
      <fieldset className="max-h-72 min-w-0 overflow-y-auto">
        <legend className="sr-only">Kinds</legend>
        {all.map(({ groupKind, kind, count: objects }) => (
          <label key={groupKind} title={groupKind} className={CHOICE}>
            <input
              type="checkbox"
              checked={kinds.includes(groupKind)}
              onChange={({ target }) => choose(groupKind, target.checked)}
            />
            <KindIcon kind={kind} className="size-3.5 shrink-0 text-muted" />
            <span className="flex-1 truncate">{kind}</span>{' '}
            <span className="text-muted tabular-nums">{formatCount(objects)}</span>
          </label>
        ))}
      </fieldset>
      {count > 0 && <ClearFilter />}
    </Popover>
  );
}
