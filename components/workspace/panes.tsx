import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { DETAILS_ID, SkipToDetails } from '@/components/ui/skip-to-details';
import { useFocusRescue } from './use-focus-rescue';

type Pane = 'list' | 'centre' | 'details';

interface PanesProps {
  list: ReactNode;
  centre: ReactNode;
  /** What the centre shows: "Graph", "Overview". */
  centreName: string;
  /** Without it the centre takes its room. */
  details?: ReactNode;
  /** The pane that a phone should turn to whenever `selectionKey` changes. */
  lead: Pane;
  selectionKey: string;
}

/** Three columns, or on a narrow screen one at a time with a bar to change between them. */
export function Panes({ list, centre, centreName, details, lead, selectionKey }: PanesProps): ReactNode {
  const [chosen, setChosen] = useState<{ pane: Pane; selectionKey: string }>();
  const noteFocus = useFocusRescue();
  const shown =
    chosen?.selectionKey === selectionKey && (details || chosen.pane !== 'details') ? chosen.pane : lead;
  const visibility = (pane: Pane): string => (pane === shown ? 'max-lg:flex-1' : 'max-lg:hidden');
  const names: [Pane, string][] = [
    ['list', 'Findings'],
    ['centre', centreName],
  ];
  if (details) names.push(['details', 'Details']);
  return (
    <>
      <main className="flex min-h-0 flex-1" onFocus={noteFocus}>
        <h1 className="sr-only">Ownerscope</h1>
        <SkipToDetails className="fixed top-14 left-2" />
        <section
          aria-label="Findings"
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
          {centre}
        </section>
        {details && (
          <section
            id={DETAILS_ID}
            aria-label="Details"
            tabIndex={-1}
            className={clsx(
              'relative min-w-0 outline-none lg:w-(--details-pane) lg:border-l',
              visibility('details'),
            )}
          >
            <div key={selectionKey} className="absolute inset-0 overflow-y-auto">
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
            onClick={() => setChosen({ pane, selectionKey })}
            className={clsx('h-10 flex-1 rounded-lg font-medium', pane === shown ? 'bg-soft' : 'text-body')}
          >
            {name}
          </button>
        ))}
      </nav>
    </>
  );
}
