import type { ReactNode } from 'react';
import { FINDING_TYPES } from '@/components/findings/words';
import { Code } from '@/components/ui/code';
import { ObjectLink } from '@/components/ui/object-link';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { SentenceText } from '@/components/ui/sentence-text';
import { VerdictBadge } from '@/components/ui/verdict-badge';
import type { Deletion, Detail } from '@/lib/model/diagnosis/detail';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { counted } from '@/lib/model/text/sentence';
import { CauseCard, distinctCauses } from './cause-card';

/** Each card asks the server for a plan and a dry run, so only the first few causes get one. */
const CARDS = 3;

function CauseRows({ causes }: { causes: Cause[] }): ReactNode {
  return (
    <Rows>
      {causes.map((cause) => (
        <li key={cause.key} className="flex items-start justify-between gap-2">
          <span>
            <SentenceText sentence={cause} />
            {cause.alike > 1 && (
              <span className="text-muted"> The same holds for {counted(cause.alike - 1, 'other')}.</span>
            )}
          </span>
          {cause.verdict && <VerdictBadge verdict={cause.verdict} />}
        </li>
      ))}
    </Rows>
  );
}

export function DeletionSections({ deletion }: { deletion: Deletion }): ReactNode {
  const causes = distinctCauses(deletion.causes);
  const title =
    deletion.state === 'deleting' ? 'Waiting for' : causes.length > 1 ? 'Root causes' : 'Root cause';
  return (
    <>
      {causes.length > 0 && (
        <Section title={title}>
          {causes.slice(0, CARDS).map((cause, index) => (
            <CauseCard key={cause.key} cause={cause} alarming={cause.permanent} told={index === 0} />
          ))}
          {causes.length > CARDS && <CauseRows causes={causes.slice(CARDS)} />}
        </Section>
      )}
      {deletion.next.length > 0 && (
        <Section title="What blocks next">
          <CauseRows causes={distinctCauses(deletion.next)} />
        </Section>
      )}
      {deletion.clearsByItself.length > 0 && (
        <Section title="Clears by itself afterwards">
          <Rows>
            {deletion.clearsByItself.map(({ object, finalizer }) => (
              <li
                key={`${object.uid} ${finalizer}`}
                className="flex flex-wrap items-baseline justify-between gap-x-3"
              >
                <Code text={finalizer} />
                <ObjectLink object={object} className="text-muted [&>b]:font-normal" />
              </li>
            ))}
          </Rows>
        </Section>
      )}
    </>
  );
}

/** The findings other than a stuck deletion, each with this object's own causes. */
export function FindingSections({ detail: { findings, deletion } }: { detail: Detail }): ReactNode {
  const told = new Set(deletion?.causes.map(({ key }) => key));
  return findings.map(({ id, type, severity, causes }) => {
    const untold = distinctCauses(causes).filter(({ key }) => !told.has(key));
    if (type === 'stuck-deletion' || untold.length === 0) return null;
    return (
      <Section key={id} title={FINDING_TYPES[type]}>
        {untold.slice(0, CARDS).map((cause) => (
          <CauseCard key={cause.key} cause={cause} alarming={severity !== 'info'} />
        ))}
      </Section>
    );
  });
}
