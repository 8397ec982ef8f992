import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCanAct } from '@/components/data/workspace-context';
import { UnstickSection } from '@/components/runbooks/unstick-section';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/notice';
import { Section } from '@/components/ui/section';
import { SentenceText } from '@/components/ui/sentence-text';
import { formatMoment } from '@/components/ui/time';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { FinalizersSection } from './finalizers-section';
import { OwnershipSections } from './ownership';
import { SharedTrouble } from './shared-trouble';
import { SignalsSection } from './signals-section';
import { Timeline } from './timeline';
import { TriageSection } from './triage-section';
import { DeletionSections, FindingSections } from './trouble';
import { MembersSection, UsesSections } from './uses-sections';

function Identity({ detail: { object, createdAt, labels } }: { detail: Detail }): ReactNode {
  return (
    <Section title="Identity">
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1 [&>dd]:min-w-0 [&>dt]:text-muted">
        <dt>API</dt>
        <dd>
          <code>{object.apiVersion}</code>
        </dd>
        <dt>Created</dt>
        <dd>{formatMoment(createdAt)}</dd>
        <dt>UID</dt>
        <dd className="flex items-center justify-between">
          <code className="truncate">{object.uid}</code>
          <CopyButton
            text={object.uid}
            variant="quiet"
            size="small"
            aria-label="Copy the UID"
            className="-my-1 px-1!"
          >
            <Copy />
          </CopyButton>
        </dd>
        {Object.keys(labels).length > 0 && (
          <>
            <dt>Labels</dt>
            <dd>
              {Object.entries(labels).map(([key, value]) => (
                <code key={key} className="block">
                  {key}={value}
                </code>
              ))}
            </dd>
          </>
        )}
      </dl>
    </Section>
  );
}

export interface PanelProps {
  detail: Detail;
  /** The one that is open in the list. */
  finding: Finding | undefined;
}

export function SummaryPanel({ detail, finding }: PanelProps): ReactNode {
  const { object, deletion, notes } = detail;
  const isActive = useCanAct();
  const causeObject = deletion?.causes[0]?.object;
  const isInFinding = finding && detail.findings.some(({ id }) => id === finding.id);
  return (
    <>
      {isActive && deletion?.state === 'stuck' && (
        <UnstickSection key={object.uid} uid={object.uid} deletion={deletion} />
      )}
      {deletion && <DeletionSections deletion={deletion} />}
      {!deletion && finding?.type === 'stuck-deletion' && (
        <Notice tone="warn">
          <SentenceText sentence={finding} />
        </Notice>
      )}
      <FindingSections detail={detail} />
      {notes.map((note, index) => (
        <Notice key={index}>
          <SentenceText sentence={note} />
        </Notice>
      ))}
      <TriageSection detail={detail} />
      {isInFinding && <SharedTrouble finding={finding} detail={detail} />}
      {deletion && <Timeline entries={detail.timeline} />}
      <FinalizersSection detail={detail} />
      {isActive && detail.manages && <MembersSection manager={detail.manages} />}
      <OwnershipSections detail={detail} />
      <UsesSections detail={detail} />
      {!deletion && <Timeline entries={detail.timeline} />}
      {causeObject && !causeObject.hidden && causeObject.uid !== object.uid && (
        <SignalsSection object={causeObject} />
      )}
      <SignalsSection object={object} />
      <Identity detail={detail} />
    </>
  );
}
