import { type ReactNode, useState } from 'react';
import { toNamespaceMap, useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { Badge } from '@/components/ui/badge';
import { Button, buttonClass } from '@/components/ui/button';
import { MiddleCut } from '@/components/ui/middle-cut';
import { Pending } from '@/components/ui/pending';
import { Section } from '@/components/ui/section';
import { ViewLink } from '@/components/ui/view-link';
import type { KindCount, Overview } from '@/lib/model/api/views';
import { counted, formatCount } from '@/lib/model/text/sentence';
import { ObjectRow } from './object-row';
import { useOverview } from './use-overview';

const FIRST_NAMESPACES = 24;
const FIRST_KINDS = 16;
const GRID = 'grid grid-cols-[repeat(auto-fill,minmax(230px,1fr))] gap-2.5';
const TILE = 'block h-full rounded-[10px] border border-edge bg-surface px-3 py-2.5 hover:border-wire';

function sumOf(kinds: KindCount[]): number {
  return kinds.reduce((sum, { count }) => sum + count, 0);
}

function Trees({ trees, treeCount }: Overview): ReactNode {
  const cut = trees.length < treeCount && (
    <span className="text-sm text-muted">
      the largest {trees.length} of {formatCount(treeCount)}
    </span>
  );
  return (
    <Section title="Owner trees" action={cut}>
      {trees.length === 0 && <p className="text-muted">Nothing here owns anything else.</p>}
      <ul className={GRID}>
        {trees.map(({ dependents, ...root }) => (
          <li key={root.object.uid}>
            <ViewLink to={{ uid: root.object.uid }} className={TILE}>
              <span className="flex items-center gap-2.5">
                <ObjectRow {...root} />
              </span>{' '}
              <span className="mt-1.5 line-clamp-2 text-sm text-muted">
                Owns{' '}
                {dependents.map(({ kind, count }) => counted(count, kind).replace(' ', '\u00a0')).join(', ')}
              </span>
            </ViewLink>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Namespaces({ namespaces }: Overview): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const largest = Math.max(1, ...namespaces.map(({ count }) => count));
  const ranked = namespaces.toSorted(
    (a, b) => Number(b.terminating) - Number(a.terminating) || b.count - a.count,
  );
  const chosen = new Set(isOpen ? ranked : ranked.slice(0, FIRST_NAMESPACES));
  const more = chosen.size < namespaces.length && (
    <Button size="small" onClick={() => setOpen(true)}>
      Show all {formatCount(namespaces.length)}
    </Button>
  );
  return (
    <Section title="Namespaces" action={more}>
      <ul className={GRID}>
        {namespaces
          .filter((namespace) => chosen.has(namespace))
          .map(({ name, count, terminating }) => (
            <li key={name}>
              <ViewLink to={toNamespaceMap(name)} className={TILE}>
                <span className="flex items-center justify-between gap-2">
                  <MiddleCut text={name} className="font-medium" />{' '}
                  {terminating ? (
                    <Badge tone="warn">terminating</Badge>
                  ) : (
                    <span className="shrink-0 text-sm text-muted">{counted(count, 'object')}</span>
                  )}
                </span>
                <span className="mt-2 block h-1 rounded-full bg-soft">
                  <span
                    className="block h-full rounded-full bg-wire/60"
                    style={{ width: `${(100 * count) / largest}%` }}
                  />
                </span>
              </ViewLink>
            </li>
          ))}
      </ul>
    </Section>
  );
}

function Kinds({ kinds }: Overview): ReactNode {
  if (kinds.length === 0) return null;
  return (
    <Section title="Kinds">
      <div className="flex flex-wrap gap-1.5">
        {kinds.slice(0, FIRST_KINDS).map(({ groupKind, kind, count }) => (
          <ViewLink
            key={groupKind}
            to={{ tab: 'browse', kind: groupKind }}
            title={groupKind}
            className={buttonClass({ size: 'small' })}
          >
            {counted(count, kind)}
          </ViewLink>
        ))}
        <ViewLink
          to={{ tab: 'browse', kind: undefined }}
          className={buttonClass({ size: 'small', variant: 'quiet' })}
        >
          All kinds…
        </ViewLink>
      </div>
    </Section>
  );
}

/** Where a healthy cluster opens: its namespaces and its owner trees, or those of one namespace. */
export function OverviewPage(): ReactNode {
  const { cluster } = useWorkspace();
  const { ns } = useViewState().state;
  const overview = useOverview();
  const { data } = overview;
  if (!data) return <Pending query={overview} what="the overview" />;
  return (
    <div className="mx-auto max-w-6xl space-y-6 p-4 md:p-6">
      <header className="flex flex-wrap items-end justify-between gap-3">
        <div className="min-w-0">
          <p className="text-muted">{ns ? 'Namespace' : 'Cluster'}</p>
          <h2 className="text-xl font-semibold wrap-anywhere">{ns ?? cluster}</h2>
          <p className="text-body">
            {counted(sumOf(data.kinds), 'object')} of {counted(data.kinds.length, 'kind')}
            {!ns && ` in ${counted(data.namespaces.length, 'namespace')}`}
          </p>
        </div>
        <div className="flex gap-2">
          {ns && (
            <ViewLink to={{ ns: undefined }} className={buttonClass()}>
              Whole cluster
            </ViewLink>
          )}
          {ns && (
            <ViewLink to={toNamespaceMap(ns)} className={buttonClass({ variant: 'primary' })}>
              Open its map
            </ViewLink>
          )}
        </div>
      </header>
      {!ns && <Namespaces {...data} />}
      <Trees {...data} />
      <Kinds {...data} />
    </div>
  );
}
