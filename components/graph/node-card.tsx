import { clsx } from 'clsx';
import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { REFERENCE_STATES } from '@/components/findings/words';
import { Age } from '@/components/ui/age';
import { toneOf } from '@/components/ui/health';
import { KindMark } from '@/components/ui/kind-mark';
import { MiddleCut } from '@/components/ui/middle-cut';
import type { GraphNode } from '@/lib/model/diagnosis/neighbourhood';
import { counted, formatCount } from '@/lib/model/text/sentence';
import { BORDERS, ForecastBadge, forecastBorder, INKS, SinceBadge } from './card-look';
import type { ForecastMark } from './forecast-marks';
import { type PillNode, titleOf } from './node-words';

type CardNode = Exclude<GraphNode, PillNode>;

const CONTROLLERS = {
  running: <span className="text-good">running</span>,
  down: <span className="text-warn">not running</span>,
  gone: <span className="text-warn">left behind</span>,
  external: 'runs outside',
};

function noteOf(node: CardNode): ReactNode {
  if (node.type === 'hidden') return undefined;
  if (node.type === 'ghost') return <span className="text-warn">{REFERENCE_STATES[node.state]}</span>;
  if (node.type === 'stack') {
    if (node.terminating === 0) return undefined;
    return (
      <span className="text-warn">{node.terminating < node.count && `${node.terminating} `}terminating</span>
    );
  }
  if (node.deletion) {
    const { state, since, ageUnknown } = node.deletion;
    return (
      <span className="text-warn">
        {state} {state === 'stuck' && !ageUnknown && <Age since={since} />}
      </span>
    );
  }
  if (node.controller) return CONTROLLERS[node.controller];
  if (node.health) return <span className={INKS[toneOf(node.health)]}>{node.health.label}</span>;
  if (node.ownerCount > 1) return counted(node.ownerCount, 'owner');
  return node.undrawn && `owns ${formatCount(node.undrawn)}`;
}

function borderOf(node: CardNode): string {
  if (node.type === 'ghost' || node.type === 'hidden') return 'border border-dashed border-wire';
  const isDeleting = node.type === 'stack' ? node.terminating === node.count : node.deletion;
  if (isDeleting) return BORDERS.warn;
  return node.type === 'object' && node.health?.state === 'failing' ? BORDERS.bad : BORDERS.neutral;
}

interface NodeCardProps {
  node: CardNode;
  selected: boolean;
  expandable: boolean;
  mark?: ForecastMark;
}

export function NodeCard({ node, selected, expandable, mark }: NodeCardProps): ReactNode {
  const object = node.type === 'object' || node.type === 'ghost' ? node.object : undefined;
  const isHidden = node.type === 'hidden' || object?.hidden;
  const kind = node.type === 'stack' ? node.kind : object?.kind;
  const sheet = clsx('absolute inset-0 rounded-[10px] bg-surface', forecastBorder(mark) ?? borderOf(node));
  return (
    <>
      {node.type === 'stack' && (
        <>
          <span className={clsx(sheet, 'translate-2 opacity-60')} />
          <span className={clsx(sheet, 'translate-1')} />
        </>
      )}
      <span
        className={clsx(
          sheet,
          selected && 'outline-3 outline-offset-2 outline-accent/35',
          node.type === 'object' && 'group-hover:bg-hover',
        )}
      />
      <span className="relative flex h-full items-center gap-2.5 px-2.5">
        <KindMark kind={kind ?? ''}>{isHidden ? <EyeOff className="size-4" /> : undefined}</KindMark>
        <span className="min-w-0 flex-1">
          <span className="flex justify-between gap-1.5 text-xs text-muted">
            <span className="truncate">{isHidden ? 'Outside your rights' : kind}</span>{' '}
            <span className="shrink-0 font-semibold">{noteOf(node) ?? (expandable && 'expand')}</span>
          </span>{' '}
          <MiddleCut
            className="text-[13.5px] font-semibold"
            text={isHidden ? 'Hidden' : (object?.name ?? titleOf(node))}
          />
        </span>
      </span>
      <SinceBadge node={node} />
      {mark && <ForecastBadge mark={mark} />}
    </>
  );
}
