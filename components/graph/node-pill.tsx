import { clsx } from 'clsx';
import { Hourglass, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES } from '@/components/ui/badge';
import { VERDICTS } from '@/components/ui/verdict-badge';
import { isRoutine, type PillNode, pillText } from './node-words';

const BLOCKING = 'bg-bad-solid text-white';

function lookOf(node: PillNode, isPast: boolean): { colours: string; icon?: ReactNode } {
  if (node.type === 'cause') {
    if (!node.onPath) return { colours: TONES.warn, icon: <TriangleAlert /> };
    return node.permanent
      ? { colours: BLOCKING, icon: <TriangleAlert /> }
      : { colours: TONES.warn, icon: <Hourglass /> };
  }
  if (isPast || isRoutine(node)) return { colours: TONES.neutral };
  const { tone, Icon } = VERDICTS[node.verdict];
  const isTrouble = node.onPath === true || node.verdict === 'dead' || node.verdict === 'down';
  const colours = node.onPath && tone === 'bad' ? BLOCKING : TONES[isTrouble ? tone : 'neutral'];
  return { colours, icon: <Icon /> };
}

export function NodePill({ node, isPast }: { node: PillNode; isPast: boolean }): ReactNode {
  const { colours, icon } = lookOf(node, isPast);
  return (
    <span
      className={clsx(
        'flex h-full items-center justify-center gap-1 rounded-full text-xs whitespace-nowrap',
        '[&>svg]:size-3 [&>svg]:shrink-0 [&>svg]:stroke-[2.5]',
        node.type === 'finalizer' ? 'font-mono' : 'font-semibold',
        node.onPath && colours !== BLOCKING && 'ring-1 ring-current/40',
        colours,
      )}
    >
      {icon}
      {pillText(node)}
    </span>
  );
}
