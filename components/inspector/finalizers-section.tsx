import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { RemoveFinalizerButton } from '@/components/actions/buttons';
import { useCanAct } from '@/components/data/workspace-context';
import { Code } from '@/components/ui/code';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { VerdictBadge } from '@/components/ui/verdict-badge';
import { ViewLink } from '@/components/ui/view-link';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { EvidenceList } from '@/components/ui/evidence-list';

export function FinalizersSection({ detail: { object, finalizers, past } }: { detail: Detail }): ReactNode {
  const canAct = useCanAct();
  if (finalizers.length === 0) return null;
  if (past) {
    return (
      <Section title="Finalizers">
        <Rows>
          {finalizers.map(({ name }) => (
            <li key={name}>
              <Code text={name} />
            </li>
          ))}
        </Rows>
      </Section>
    );
  }
  return (
    <Section title="Finalizers">
      <Rows>
        {finalizers.map((judgement, index) => (
          <li key={`${index} ${judgement.name}`} className="space-y-1.5">
            <details className="group">
              <summary className="flex list-none items-start gap-1 py-0.5">
                <ChevronRight className="mt-0.5 -ml-1 size-3.5 shrink-0 text-muted group-open:rotate-90" />
                <Code text={judgement.name} className="flex-1" />
                <VerdictBadge verdict={judgement.verdict} />
              </summary>
              <div className="pt-1">
                <EvidenceList judgement={judgement} />
              </div>
            </details>
            {canAct && (
              <div className="flex items-center justify-between gap-2 pb-0.5 pl-3.5">
                <ViewLink
                  to={{ uid: undefined, page: 'finalizers', finalizer: judgement.name, ns: undefined }}
                  className="text-sm text-muted hover:text-ink hover:underline"
                >
                  All its holders
                </ViewLink>
                <RemoveFinalizerButton object={object} judgement={judgement} />
              </div>
            )}
          </li>
        ))}
      </Rows>
    </Section>
  );
}
