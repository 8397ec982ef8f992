import type { ReactNode } from 'react';
import { useWorkspace } from '@/components/data/workspace-context';
import { Badge } from '@/components/ui/badge';
import { SINCE_TONES } from '@/components/ui/since';
import { ViewLink } from '@/components/ui/view-link';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { TEXT_LINK } from './lives';

/** Of an object in the past: what has become of it. */
export function SinceLine({ detail: { object, since } }: { detail: Detail }): ReactNode {
  const { hasHistory } = useWorkspace();
  if (!since) return null;
  const isGone = since === 'gone';
  return (
    <p>
      <Badge tone={SINCE_TONES[since]}>{since} since</Badge>{' '}
      {isGone ? 'It was deleted later.' : 'Its owners, finalizers or deletion state changed later.'}{' '}
      {hasHistory && (
        <ViewLink to={isGone ? { gone: object.uid } : { at: undefined }} className={TEXT_LINK}>
          {isGone ? 'See what went' : 'See it now'}
        </ViewLink>
      )}
    </p>
  );
}
