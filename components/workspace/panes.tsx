import { clsx } from 'clsx';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { onGo, type ViewPatch } from '@/components/data/view-state';
import { DETAILS_ID, SkipToDetails } from '@/components/ui/skip-to-details';
import { useFocusRescue } from './use-focus-rescue';

type Pane = 'list' | 'centre' | 'details';

interface PanesProps {
  list: ReactNode;
  listName?: string;
  centre: ReactNode;
  /** What the centre shows: "Graph", "Overview". */
  centreName: string;
  /** Under the centre. The Tab key meets it first, so that the details still come right after the graph. */
  foot?: ReactNode;
  /** Without it the centre takes its room. */
  details?: ReactNode;
  /** The pane that a phone turns to when something is selected. */
  lead: Pane;
  selectionKey: string;
}

/** The pane that holds what was asked for, after one that was chosen. Nothing stands for the lead. */
function paneAfter(chosen: Pane | undefined, change: ViewPatch): Pane | undefined {
  if (change.uid ?? change.finalizer ?? change.group ?? change.controller ?? change.edge ?? change.gone)
    return undefined;
  if (change.page) return 'centre';
  return 'tab' in change || 'kind' in change ? 'list' : chosen;
}

/** Three columns, or on a narrow screen one at a time with a bar to change between them. */
export function Panes({
  list,
  listName = 'Findings',
  centre,
  centreName,
  foot,
  details,
  lead,
  selectionKey,
}: PanesProps): ReactNode {
  const [chosen, setChosen] = useState<Pane>();
  const detailsRef = useRef<HTMLElement>(null);
  useEffect(() => onGo((change) => setChosen((pane) => paneAfter(pane, change))), []);
  useEffect(() => {
    const follow = (): void => setChosen(undefined);
    addEventListener('popstate', follow);
    return () => removeEventListener('popstate', follow);
  }, []);
  useEffect(() => {
    detailsRef.current?.scrollTo(0, 0);
  }, [selectionKey]);
  const noteFocus = useFocusRescue();
  const shown = chosen && (details || chosen !== 'details') ? chosen : lead;
  const visibility = (pane: Pane): string => (pane === shown ? 'max-lg:flex-1' : 'max-lg:hidden');
  const names: [Pane, string][] = [
    ['list', listName],
    ['centre', centreName],
  ];
  if (details) names.push(['details', 'Details']);
  return (
    <>
      <main className="flex min-h-0 flex-1" onFocus={noteFocus}>
        <h1 className="sr-only">Ownerscope</h1>
        <SkipToDetails className="fixed top-14 left-2" />
        <section
          aria-label={listName}
          className={clsx(
            'flex min-w-0 flex-col bg-panel lg:w-(--list-pane) lg:border-r',
            visibility('list'),
          )}
        >
          {list}
        </section>
        <section
          data-centre
          aria-label={centreName}
          className={clsx(
            '@container relative min-w-0 flex-1 overflow-y-auto bg-canvas',
            visibility('centre'),
          )}
        >
          {foot ? (
            <div className="flex h-full flex-col-reverse">
              {foot}
              <div className="min-h-0 flex-1 overflow-y-auto">{centre}</div>
            </div>
          ) : (
            centre
          )}
        </section>
        {details && (
          <section
            ref={detailsRef}
            id={DETAILS_ID}
            aria-label="Details"
            tabIndex={-1}
            className={clsx(
              'relative min-w-0 overflow-y-auto outline-none lg:w-(--details-pane) lg:border-l',
              visibility('details'),
            )}
          >
            <div key={selectionKey} className="h-full">
              {details}
            </div>
          </section>
        )}
      </main>
      <nav aria-label="Panes" className="flex shrink-0 gap-1 border-t p-1.5 lg:hidden">
        {names.map(([pane, name]) => (
          <button
            key={pane}
            type="button"
            aria-pressed={pane === shown}
            onClick={() => setChosen(pane)}
            className={clsx('h-10 flex-1 rounded-lg font-medium', pane === shown ? 'bg-soft' : 'text-body')}
          >
            {name}
          </button>
        ))}
      </nav>
    </>
  );
}
