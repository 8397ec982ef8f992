import type { ReactNode } from 'react';
import type { Health, Tally } from '@/lib/model/diagnosis/health';
import { formatCount } from '@/lib/model/text/sentence';
import { Badge, type Tone } from './badge';

/** Red is for where a failure starts, so that the eye finds that and not its owners. */
export function toneOf({ state, inherited, past }: Health): Tone {
  if (state === 'healthy' || past) return 'neutral';
  return state === 'failing' && !inherited ? 'bad' : 'warn';
}

/** Only what is amiss or not known. */
export function TallyBadges({ tally, brief }: { tally: Tally; brief?: boolean }): ReactNode {
  const all: [Tone, number, string][] = [
    ['bad', tally.failing, 'failing'],
    ['warn', tally.flagged, 'in findings'],
    ['warn', tally.progressing, 'progressing'],
    ['neutral', tally.unknown, 'not known'],
  ];
  return all
    .filter(([, count]) => count > 0)
    .slice(0, brief ? 1 : undefined)
    .map(([tone, count, words]) => (
      <Badge key={words} tone={tone}>
        {formatCount(count)} {count === 1 ? words.replace('findings', 'a finding') : words}
      </Badge>
    ));
}
