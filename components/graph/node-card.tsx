import { clsx } from 'clsx';
import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { REFERENCE_STATES } from '@/components/findings/words';
import { Age } from '@/components/ui/age';
import { Badge, type Tone } from '@/components/ui/badge';
import { KindMark } from '@/components/ui/kind-mark';
import { MiddleCut } from '@/components/ui/middle-cut';
import type { GraphNode } from '@/lib/model/diagnosis/neighbourhood';
import { counted, formatCount } from '@/lib/model/text/sentence';
import type { ForecastMark } from './forecast-marks';
import { type PillNode, titleOf } from './node-words';

type CardNode = Exclude<GraphNode, PillNode>;

const AMBER = 'border border-warn-solid ring-[0.6px] ring-warn-solid';
const RED = 'border border-bad-solid ring-[0.6px] ring-bad-solid';

const MARKS: Record<ForecastMark['outcome'], { tone: Tone; words: string; border?: string }> = {
  gone: { tone: 'bad', words: 'would go', border: RED },
  afterwards: { tone: 'bad', words: 'would go later', border: RED },
  onceCleared: { tone: 'warn', words: 'would go after the hang', border: AMBER },
  stuck: { tone: 'warn', words: 'would hang', border: AMBER },
  uncertain: { tone: 'warn', words: 'may go', border: 'border-2 border-dashed border-warn-solid' },
  stays: { tone: 'neutral', words: 'would stay' },
};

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
  if (node.ownerCount > 1) return counted(node.ownerCount, 'owner');
  return node.undrawn && `owns ${formatCount(node.undrawn)}`;
}

function borderOf(node: CardNode): string {
  if (node.type === 'ghost' || node.type === 'hidden') return 'border border-dashed border-wire';
  const isDeleting = node.type === 'stack' ? node.terminating === node.count : node.deletion;
  return isDeleting ? AMBER : 'border border-edge';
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
  const sheet = clsx(
    'absolute inset-0 rounded-[10px] bg-surface',
    (mark && MARKS[mark.outcome].border) ?? borderOf(node),
  );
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
        <KindMark kind={kind ?? ''}>{isHidden && <EyeOff className="size-4" />}</KindMark>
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
      {mark && (
        <Badge tone={MARKS[mark.outcome].tone} className="absolute -top-2.5 right-2 ring-2 ring-canvas">
          {mark.some && 'some '}
          {MARKS[mark.outcome].words}
        </Badge>
      )}
    </>
  );
}
