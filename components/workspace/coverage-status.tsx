import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useWorkspace } from '@/components/data/workspace-context';
import { Badge, type Tone } from '@/components/ui/badge';
import { Popover } from '@/components/ui/popover';
import type { ClusterItem } from '@/lib/model/api/clusters';
import type { CoverageState, KindCoverage } from '@/lib/model/source/coverage';
import { counted } from '@/lib/model/text/sentence';

const LIGHTS: Record<Tone, string> = {
  good: 'bg-good-solid',
  warn: 'bg-warn-solid',
  bad: 'bg-bad-solid',
  neutral: 'bg-wire',
};

const GAPS: Partial<Record<CoverageState, string>> = {
  stale: 'Its watch broke. What was last seen is shown until it is back.',
  forbidden: 'Ownerscope’s account may not list and watch it. Grant that to close the gap.',
  failed: 'The API server could not list it. Ownerscope keeps trying.',
};

function lightOf(
  { mode, connection, coverage, ready }: ClusterItem,
  isCutOff: boolean,
  isPast: boolean,
): { tone: Tone; word: string } {
  if (isCutOff) return { tone: 'bad', word: 'Stale' };
  if (isPast) return { tone: 'warn', word: 'Past' };
  if (mode !== 'live') return { tone: 'neutral', word: mode === 'dump' ? 'Dump' : 'Sample' };
  if (connection.state === 'connecting') return { tone: 'neutral', word: 'Connecting' };
  if (connection.state !== 'connected')
    return { tone: 'bad', word: coverage.kinds > 0 ? 'Stale' : 'Offline' };
  if (!ready) return { tone: 'neutral', word: 'Syncing' };
  const isStale = coverage.gaps.some(({ state }) => state === 'stale');
  return isStale
    ? { tone: 'warn', word: coverage.live > 0 ? 'Partly stale' : 'Stale' }
    : { tone: 'good', word: 'Live' };
}

interface GapsProps {
  state: CoverageState;
  gaps: KindCoverage[];
  isSaved: boolean;
}

function Gaps({ state, gaps, isSaved }: GapsProps): ReactNode {
  return (
    <section className="space-y-1.5 border-t pt-3">
      <p className="text-body">
        <Badge tone="warn">{isSaved && state === 'failed' ? 'unknown' : state}</Badge>{' '}
        {isSaved ? 'The files may lack some or all of these.' : GAPS[state]}
      </p>
      <ul className="space-y-1 text-sm">
        {gaps.map(({ groupKind, namespace, message }, index) => (
          <li key={index} className="wrap-anywhere">
            <b className="font-semibold">{groupKind}</b>
            {namespace && ` in ${namespace}`}
            {state !== 'forbidden' && message !== gaps[index - 1]?.message && (
              <span className="block text-muted">{message}</span>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

/** The live light, the progress of the first sync, and behind them every gap in what is seen. */
export function CoverageStatus({ status, isCutOff }: { status: ClusterItem; isCutOff: boolean }): ReactNode {
  const { coverage, objectCount, readOnly, restricted, mode } = status;
  const isPast = useWorkspace().mode === 'past';
  const { tone, word } = lightOf(status, isCutOff, isPast);
  const isWhole = coverage.live === coverage.kinds;
  const kinds = isWhole
    ? counted(coverage.kinds, 'kind')
    : `${coverage.live} of ${counted(coverage.kinds, 'kind')}`;
  return (
    <Popover
      label="What Ownerscope can see"
      align="end"
      className="w-96 space-y-3 p-4"
      trigger={
        <button
          type="button"
          title="What Ownerscope can see"
          className="flex h-8 items-center gap-3 rounded-lg px-1.5 whitespace-nowrap hover:bg-hover"
        >
          <span aria-live="polite" className="flex items-center gap-1.5">
            <span className={clsx('size-2.5 rounded-full', LIGHTS[tone])} />
            {word}
          </span>{' '}
          {!isPast && (
            <span className="text-muted tabular-nums max-xl:hidden">{counted(objectCount, 'object')}</span>
          )}{' '}
          {!isWhole && (
            <Badge tone={coverage.gaps.length > 0 ? 'warn' : 'neutral'} className="max-sm:hidden">
              {kinds}
            </Badge>
          )}{' '}
          {readOnly && mode === 'live' && <Badge className="max-xl:hidden">read-only</Badge>}
        </button>
      }
    >
      <h2 className="font-semibold">What Ownerscope can see</h2>
      <div tabIndex={0} className="space-y-1 text-body outline-none">
        <p>
          {counted(objectCount, 'object')}. {kinds}{' '}
          {mode === 'live' ? 'are watched live' : 'are complete in the files'}
          {coverage.syncing > 0 && `, and ${coverage.syncing} are still being read`}.
        </p>
        {coverage.namespaces && <p>Watching is limited to {coverage.namespaces.join(', ')}.</p>}
        {restricted && <p>You are shown only what your own account may list.</p>}
        {readOnly && <p>This server is read-only: it forecasts, but changes nothing.</p>}
        {!isWhole && <p>Nothing is called missing or dead on account of a kind that is not read in full.</p>}
      </div>
      {[...Map.groupBy(coverage.gaps, (gap) => gap.state)].map(([state, gaps]) => (
        <Gaps key={state} state={state} gaps={gaps} isSaved={mode !== 'live'} />
      ))}
    </Popover>
  );
}
