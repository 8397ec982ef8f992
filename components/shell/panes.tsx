import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';

type Pane = 'list' | 'centre' | 'details';

interface PanesProps {
  list: ReactNode;
  centre: ReactNode;
  /** What the centre shows: "Graph", "Overview". */
  centreName: string;
  /** Without it the centre takes its room. */
  details?: ReactNode;
  /** The pane that a phone should turn to whenever `subject` changes. */
  lead: Pane;
  subject: string;
}

/** Three columns, or on a narrow screen one at a time with a bar to change between them. */
export function Panes({ list, centre, centreName, details, lead, subject }: PanesProps): ReactNode {
  const [chosen, setChosen] = useState<{ pane: Pane; subject: string }>();
  const shown = chosen?.subject === subject && (details || chosen.pane !== 'details') ? chosen.pane : lead;
  const visibility = (pane: Pane): string => (pane === shown ? 'max-lg:flex-1' : 'max-lg:hidden');
  const names: [Pane, string][] = [
    ['list', 'Findings'],
    ['centre', centreName],
  ];
  if (details) names.push(['details', 'Details']);
  return (
    <>
      <main className="flex min-h-0 flex-1">
        <h1 className="sr-only">Ownerscope</h1>
        {details && (
          <a
            href="#details"
            onClick={(event) => {
              event.preventDefault();
              document.getElementById('details')?.focus();
            }}
            className="fixed top-14 left-2 z-20 rounded-lg bg-ink px-3 py-1.5 text-surface not-focus:sr-only max-lg:hidden"
          >
            Skip to the details
          </a>
        )}
        <section
          aria-label="Findings"
          className={clsx('flex min-w-0 flex-col bg-panel lg:w-64 lg:border-r xl:w-80', visibility('list'))}
        >
          {list}
        </section>
        <section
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
            id="details"
            aria-label="Details"
            tabIndex={-1}
            className={clsx(
              'relative min-w-0 outline-none lg:w-[330px] lg:border-l xl:w-[392px]',
              visibility('details'),
            )}
          >
            <div key={subject} className="absolute inset-0 overflow-y-auto">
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
            onClick={() => setChosen({ pane, subject })}
            className={clsx('h-10 flex-1 rounded-lg font-medium', pane === shown ? 'bg-soft' : 'text-body')}
          >
            {name}
          </button>
        ))}
      </nav>
    </>
  );
}
