import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import type { Outcome } from '@/lib/model/actions/audit';

export const OUTCOMES: Record<Outcome | 'pending', { tone: Tone; label: string; meaning: string }> = {
  done: { tone: 'good', label: 'done', meaning: 'The change was read back from the cluster' },
  refused: { tone: 'bad', label: 'refused', meaning: 'A check or the cluster did not accept it' },
  changed: { tone: 'warn', label: 'changed', meaning: 'The object changed first, so it was left alone' },
  'no-effect': { tone: 'warn', label: 'no effect', meaning: 'The cluster accepted it, and nothing changed' },
  unknown: {
    tone: 'warn',
    label: 'unknown',
    meaning: 'No answer came, and reading back did not show the change',
  },
  pending: {
    tone: 'neutral',
    label: 'no outcome',
    meaning: 'It is in flight, or the server stopped before it learnt the outcome',
  },
};

export function OutcomeBadge({ outcome }: { outcome: Outcome | undefined }): ReactNode {
  const { tone, label, meaning } = OUTCOMES[outcome ?? 'pending'];
  return (
    <Badge tone={tone} title={meaning}>
      {label}
    </Badge>
  );
}
