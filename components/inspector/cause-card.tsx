import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { FixPanel } from '@/components/actions/fix-panel';
import { useCanAct, useWorkspace } from '@/components/data/workspace-context';
import { REASONS } from '@/lib/model/diagnosis/reasons';
import { Badge } from '@/components/ui/badge';
import { Code } from '@/components/ui/code';
import { ObjectLink } from '@/components/ui/object-link';
import { SentenceText } from '@/components/ui/sentence-text';
import { VerdictBadge } from '@/components/ui/verdict-badge';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { counted } from '@/lib/model/text/sentence';
import { EvidenceList } from '@/components/ui/evidence-list';

/** One of each trouble: a list of causes holds several for a finalizer that is on several objects. */
export function distinctCauses(causes: readonly Cause[]): Cause[] {
  return causes.filter(({ key }, index) => causes.findIndex((other) => other.key === key) === index);
}

interface CauseCardProps {
  cause: Cause;
  alarming: boolean;
  /** The words above the card have already said what it is. */
  told?: boolean;
}

export function CauseCard({ cause, alarming, told }: CauseCardProps): ReactNode {
  const [{ uid }, canAct] = [useWorkspace(), useCanAct()];
  const { reason, object, finalizer, verdict, judgement, evidence, inUse, alike, advice } = cause;
  const isFinalizer = reason === 'finalizer' && judgement !== undefined;
  return (
    <article
      aria-label={`Cause: ${finalizer ?? REASONS[reason].label}`}
      className={clsx('space-y-2 rounded-lg border p-3', alarming ? 'border-bad-line' : 'border-edge')}
    >
      <div className="flex items-start justify-between gap-2">
        <h4 className="min-w-0">
          {isFinalizer ? (
            <Code text={judgement.name} />
          ) : (
            <span className="block font-semibold first-letter:uppercase">{REASONS[reason].label}</span>
          )}
          {isFinalizer && (object.uid !== uid || alike > 1) && (
            <span className="block text-sm text-muted">
              on <ObjectLink object={object} />
              {alike > 1 && ` and ${counted(alike - 1, 'other object')}`}
            </span>
          )}
        </h4>
        {verdict ? (
          <VerdictBadge verdict={verdict} />
        ) : inUse ? (
          <Badge tone="warn">in use</Badge>
        ) : (
          alike > 1 && <Badge>{counted(alike, 'object')}</Badge>
        )}
      </div>
      {!isFinalizer && !told && (
        <p>
          <SentenceText sentence={cause} />
        </p>
      )}
      {judgement && <EvidenceList judgement={judgement} />}
      {evidence && <EvidenceList judgement={{ evidence }} />}
      {advice.summary && (
        <p className="text-body">
          <SentenceText sentence={advice} />
        </p>
      )}
      {canAct && <FixPanel cause={cause} />}
    </article>
  );
}
