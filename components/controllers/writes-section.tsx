import type { ReactNode } from 'react';
import { Age } from '@/components/ui/age';
import { ObjectLink } from '@/components/ui/object-link';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { SentenceText } from '@/components/ui/sentence-text';
import type { Writes } from '@/lib/model/api/summaries';
import { kindNameOf } from '@/lib/model/objects/ref';
import { code, counted, formatCount, listed, say } from '@/lib/model/text/sentence';

function fieldsOf({ count, statuses, finalizers, owners }: Writes['kinds'][number]): string {
  return Object.entries({ status: statuses, finalizers, 'owner references': owners })
    .flatMap(([field, on]) => (on === 0 ? [] : on === count ? field : `${field} on ${formatCount(on)}`))
    .join(', ');
}

export function WritesSection({ writes: { managers, kinds, latest } }: { writes: Writes }): ReactNode {
  if (kinds.length === 0) {
    return (
      <Section title="What it has written">
        <p className="text-body">No object in sight names it as a field manager.</p>
      </Section>
    );
  }
  return (
    <>
      <Section title="What it has written">
        <p className="text-body">
          <SentenceText sentence={say`As field manager ${listed(managers.map((name) => code(name)))}:`} />
        </p>
        <Rows>
          {kinds.map((kind) => (
            <li key={kind.groupKind} className="flex flex-wrap items-baseline justify-between gap-x-3">
              {counted(kind.count, kindNameOf(kind.groupKind))}{' '}
              <span className="text-sm text-muted">{fieldsOf(kind)}</span>
            </li>
          ))}
        </Rows>
      </Section>
      {latest.length > 0 && (
        <Section title="Its latest writes">
          <Rows>
            {latest.map(({ object, at }) => (
              <li key={object.uid} className="flex items-baseline justify-between gap-3">
                <ObjectLink object={object} />{' '}
                <span className="text-sm whitespace-nowrap text-muted">
                  <Age since={at} /> ago
                </span>
              </li>
            ))}
          </Rows>
        </Section>
      )}
    </>
  );
}
