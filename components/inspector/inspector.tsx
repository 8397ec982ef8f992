import { clsx } from 'clsx';
import type { ComponentType, ReactNode } from 'react';
import { useViewState } from '@/components/data/view-state';
import { useCanAct, useWorkspace } from '@/components/data/workspace-context';
import { HistoryPanel } from '@/components/history/history-panel';
import { SinceLine } from '@/components/history/since-line';
import { UninstallButton } from '@/components/runbooks/uninstall-dialog';
import { Age } from '@/components/ui/age';
import { Badge } from '@/components/ui/badge';
import { toneOf } from '@/components/ui/health';
import { SentenceText } from '@/components/ui/sentence-text';
import { ViewLink } from '@/components/ui/view-link';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { type PanelProps, SummaryPanel } from './summary-panel';
import { YamlPanel } from './yaml-panel';

interface Tab {
  /** The value of `panel` in the URL. */
  id?: string;
  label: string;
  Panel: ComponentType<PanelProps>;
  needsHistory?: boolean;
}

const TABS: [Tab, ...Tab[]] = [
  { label: 'Summary', Panel: SummaryPanel },
  { id: 'yaml', label: 'YAML', Panel: YamlPanel },
  { id: 'history', label: 'History', Panel: HistoryPanel, needsHistory: true },
];

function HealthLine({ detail: { health, healthUnknown } }: { detail: Detail }): ReactNode {
  if (!health)
    return (
      healthUnknown && <p className="text-muted">Its health is not known: its status has not been read.</p>
    );
  return (
    <p className="wrap-anywhere">
      <Badge tone={toneOf(health)}>{/^\d/.test(health.label) ? health.state : health.label}</Badge>{' '}
      {health.summary}
      {health.past && ' That is over, and counts for nothing above it.'}
    </p>
  );
}

/** The answer in plain words first, then what it rests on. */
export function Inspector({ detail, finding }: PanelProps): ReactNode {
  const { object, deletion } = detail;
  const { state } = useViewState();
  const [{ hasHistory }, isActive] = [useWorkspace(), useCanAct()];
  const tabs = TABS.filter(({ needsHistory }) => !needsHistory || hasHistory);
  const current = tabs.find(({ id }) => id === state.panel) ?? TABS[0];
  return (
    <div className="space-y-4 p-4 xl:px-[18px]">
      <header className="space-y-1">
        <p className="wrap-anywhere text-muted">
          {object.kind}
          {object.namespace && ` in ${object.namespace}`}
          {deletion && (
            <>
              {' · '}
              <span className="whitespace-nowrap">
                terminating for{' '}
                <Age since={deletion.since} ageUnknown={deletion.ageUnknown} unknown="an unknown time" />
              </span>
            </>
          )}
        </p>
        <h2 className="text-xl font-semibold wrap-anywhere">{object.name}</h2>
        {deletion && (
          <p>
            <SentenceText sentence={deletion.story} />
          </p>
        )}
        {!deletion && <HealthLine detail={detail} />}
        <SinceLine detail={detail} />
        {isActive && !deletion && <UninstallButton detail={detail} />}
      </header>
      <nav aria-label="Panels" className="-mt-1.5 flex flex-wrap items-center gap-1 border-b pb-2">
        {tabs.map((tab) => (
          <ViewLink
            key={tab.label}
            to={{ panel: tab.id }}
            aria-current={tab === current}
            className={clsx(
              'rounded-lg px-2.5 py-1 font-medium',
              tab === current ? 'bg-soft' : 'text-body hover:bg-hover',
            )}
          >
            {tab.label}
          </ViewLink>
        ))}
        {state.page === 'map' && (
          <ViewLink
            to={{ uid: object.uid, page: undefined }}
            className="ml-auto text-sm text-muted hover:text-ink hover:underline"
          >
            {deletion && !detail.past ? 'What it waits for' : 'Its own graph'}
          </ViewLink>
        )}
      </nav>
      <current.Panel detail={detail} finding={finding} />
    </div>
  );
}
