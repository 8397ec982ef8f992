import { Check, CircleHelp, type LucideIcon, Power, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Verdict } from '@/lib/model/controllers/verdict';
import { Badge, type Tone } from './badge';

export const VERDICTS: Record<Verdict, { tone: Tone; Icon: LucideIcon; meaning: string }> = {
  alive: { tone: 'good', Icon: Check, meaning: 'Its controller is running' },
  down: { tone: 'warn', Icon: Power, meaning: 'Its controller is installed but not running' },
  dead: { tone: 'bad', Icon: X, meaning: 'Nobody is coming to remove it' },
  unknown: { tone: 'warn', Icon: CircleHelp, meaning: 'There is too little evidence to say' },
};

export function VerdictBadge({ verdict, children }: { verdict: Verdict; children?: ReactNode }): ReactNode {
  const { tone, Icon, meaning } = VERDICTS[verdict];
  return (
    <Badge tone={tone} title={meaning}>
      <Icon />
      {children ?? verdict}
    </Badge>
  );
}
