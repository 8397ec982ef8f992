import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { Pending } from '@/components/ui/pending';
import { Section } from '@/components/ui/section';
import { SentenceText } from '@/components/ui/sentence-text';
import { formatMoment } from '@/components/ui/time';
import { ViewLink } from '@/components/ui/view-link';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { DeletionFacts } from './deletion-facts';
import { Lives } from './lives';
import { useObjectHistory } from './use-object-history';

/** The inspector's tab: its own deletion if that is recorded, and the objects that had its name. */
export function HistoryPanel({ detail: { object, createdAt, since } }: { detail: Detail }): ReactNode {
  const query = useObjectHistory(object.uid, since === 'gone');
  const history = query.data;
  if (!history) return <Pending query={query} what="its history" />;
  const { deletion, lives, successor } = history;
  return (
    <>
      {deletion ? (
        <Section
          title="Its deletion"
          action={
            <ViewLink to={{ gone: object.uid }} className={buttonClass({ size: 'small' })}>
              Open its cascade
            </ViewLink>
          }
        >
          <p>
            <SentenceText sentence={deletion.why} plain="bold" />
          </p>
          <DeletionFacts deletion={deletion} history={history} />
        </Section>
      ) : (
        <p>It was created on {formatMoment(createdAt)}.</p>
      )}
      <Lives history={history} />
      {lives.length === 0 && !successor && (
        <p className="text-muted">The history has no other {object.kind} of this name.</p>
      )}
    </>
  );
}
