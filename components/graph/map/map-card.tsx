import { clsx } from 'clsx';
import { Minus } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { FINDING_TYPES } from '@/components/findings/words';
import { type Tone, TONES } from '@/components/ui/badge';
import { toneOf } from '@/components/ui/health';
import { KindMark } from '@/components/ui/kind-mark';
import { MiddleCut } from '@/components/ui/middle-cut';
import { VERDICTS } from '@/components/ui/verdict-badge';
import type { FindingType } from '@/lib/model/diagnosis/finding';
import type { MapNode } from '@/lib/model/diagnosis/owner-map';
import { CLAIM } from '@/lib/model/objects/kinds';
import { counted, formatCount } from '@/lib/model/text/sentence';
import { BORDERS, ForecastBadge, forecastBorder, INKS, SinceBadge } from '../card-look';
import type { ForecastMark } from '../forecast-marks';
import { CARD } from './map-layout';

/** Where the name of a type is too long for a card. */
const SHORT_FINDINGS: Partial<Record<FindingType, string>> = {
  'stuck-deletion': 'held up',
  'dead-finalizer': 'will hang',
  'ownership-lost': 'stripped',
  'controller-fight': 'fought over',
  'collector-stalled': 'uncollected',
  'collected-again': 'in a loop',
};

export function nameOf(node: MapNode): string {
  if (node.type === 'object') return node.object.name;
  return node.role === 'alike' ? counted(node.count, node.kind) : `${formatCount(node.count)} ${node.role}`;
}

/** The one thing most worth saying, and whether it is trouble enough for a coloured border. */
function noteOf(node: MapNode): { words: string; tone: Tone; isTrouble?: boolean } {
  const { deletion, health, finding } = node;
  if (deletion) return { words: deletion, tone: 'warn', isTrouble: true };
  if (health?.state === 'failing' && !health.past)
    return { words: health.label, tone: toneOf(health), isTrouble: true };
  if (finding)
    return {
      words: SHORT_FINDINGS[finding] ?? FINDING_TYPES[finding].toLowerCase(),
      tone: 'warn',
      isTrouble: true,
    };
  const users = node.type === 'object' ? node.users : undefined;
  if (health) return { words: health.label, tone: toneOf(health) };
  if (node.healthUnknown) return { words: 'not known', tone: 'neutral' };
  return { words: users ? `used by ${formatCount(users)}` : '', tone: 'neutral' };
}

interface FinalizersProps {
  node: Extract<MapNode, { type: 'object' }>;
  isPast: boolean;
}

function Finalizers({ node: { finalizers }, isPast }: FinalizersProps): ReactNode {
  const worst = finalizers.find(({ verdict }) => verdict !== 'alive') ?? finalizers[0];
  if (!worst) return null;
  const { tone, Icon } = VERDICTS[worst.verdict];
  return (
    <span
      title={finalizers
        .map(({ name, verdict }) => `Finalizer ${name}${isPast ? '' : `, ${verdict}`}`)
        .join('\n')}
      className={clsx(
        'absolute top-[51px] left-1 flex h-[22px] max-w-[184px] items-center gap-1 rounded-full px-2.5 font-mono text-[10.5px]',
        TONES[worst.verdict === 'dead' || worst.verdict === 'down' ? tone : 'neutral'],
      )}
    >
      {!isPast && <Icon role="img" aria-label={worst.verdict} className="size-3 shrink-0" />}
      <span className="truncate">{worst.name}</span>
      {finalizers.length > 1 && `+${finalizers.length - 1}`}
    </span>
  );
}

interface MapCardProps {
  node: MapNode;
  x: number;
  y: number;
  /** Its lines in words. */
  description: string;
  selected: boolean;
  isTabStop: boolean;
  canToggle: boolean;
  isPast: boolean;
  mark?: ForecastMark;
}

/** It has no handlers: the map hears its clicks and keys, so that hundreds of cards need not be drawn again. */
export const MapCard = memo(function MapCard(props: MapCardProps): ReactNode {
  const { node, x, y, description, selected, isTabStop, canToggle, isPast, mark } = props;
  const { words, tone, isTrouble } = noteOf(node);
  const kind = node.type === 'object' ? node.object.kind : node.kind;
  const isOpenStack = node.type === 'stack' && node.open;
  const border = forecastBorder(mark) ?? BORDERS[!isTrouble ? 'neutral' : tone === 'bad' ? 'bad' : 'warn'];
  return (
    <div className="group absolute" style={{ left: x, top: y, ...CARD }}>
      {node.type === 'stack' && !node.open && (
        <span className={clsx('absolute inset-0 translate-1 rounded-[10px] bg-surface', border)} />
      )}
      <button
        type="button"
        data-node={node.id}
        tabIndex={isTabStop ? 0 : -1}
        title={[`${kind} ${nameOf(node)}`, node.type === 'object' && node.health?.summary]
          .filter(Boolean)
          .join('\n')}
        aria-description={description}
        aria-current={selected}
        aria-expanded={node.open}
        className={clsx(
          'relative flex size-full scroll-m-16 items-center gap-2 rounded-[10px] px-2 text-left hover:bg-hover',
          border,
          isOpenStack || (node.type === 'object' && node.context) ? 'border-dashed bg-canvas' : 'bg-surface',
          selected && 'outline-3 outline-offset-1 outline-accent/45',
        )}
      >
        <KindMark kind={kind} small failing={tone === 'bad'} />
        <span className="min-w-0 flex-1">
          <span className="flex justify-between gap-1.5 text-xs leading-[14px] text-muted">
            <span className="truncate">{kind === CLAIM ? 'PVC' : kind}</span>{' '}
            <span
              className={clsx(
                'max-w-24 shrink-0 truncate',
                INKS[tone],
                tone !== 'neutral' && 'font-semibold',
              )}
            >
              {isOpenStack && canToggle ? 'fold' : words}
            </span>
          </span>{' '}
          <MiddleCut className="leading-[18px] font-semibold" text={nameOf(node)} />
        </span>
        {!isOpenStack && <SinceBadge node={node} />}
        {mark && <ForecastBadge mark={mark} />}
      </button>
      {node.type === 'object' && <Finalizers node={node} isPast={isPast} />}
      {node.type === 'object' && node.open !== undefined && (canToggle || !node.open) && (
        <button
          type="button"
          data-toggle={node.id}
          tabIndex={-1}
          disabled={!canToggle}
          aria-label={`${node.open ? 'Close' : 'Open'} the tree of ${kind} ${node.object.name}`}
          className={clsx(
            'absolute top-[13px] left-[calc(100%-5px)] grid h-5 min-w-6 place-items-center rounded-full border border-edge bg-surface px-1 text-xs text-body enabled:hover:bg-soft',
            node.open && 'opacity-0 group-hover:opacity-100 pointer-coarse:opacity-100',
          )}
        >
          {node.open ? <Minus className="size-3" /> : `+${formatCount(node.under)}`}
        </button>
      )}
    </div>
  );
});
