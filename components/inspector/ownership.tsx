import type { ReactNode } from 'react';
import { AdoptButton, FixButton } from '@/components/actions/buttons';
import { toManagerMap } from '@/components/data/view-state';
import { useCanAct, useWorkspace } from '@/components/data/workspace-context';
import { REFERENCE_STATES } from '@/components/findings/words';
import { Badge } from '@/components/ui/badge';
import { ObjectLink } from '@/components/ui/object-link';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { SentenceText } from '@/components/ui/sentence-text';
import { ViewLink } from '@/components/ui/view-link';
import { sortOf } from '@/lib/model/diagnosis/manager';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Ref } from '@/lib/model/objects/ref';
import type { Sentence } from '@/lib/model/text/sentence';

/** A reference in one of these states names no object that could be opened. */
const ABSENT = new Set(['gone', 'replaced', 'unresolvable', 'unknown']);

function OwnerRow({ owner, explained }: { owner: Detail['owners'][number]; explained: boolean }): ReactNode {
  const canAct = useCanAct();
  const { state, explanation, controller, blockOwnerDeletion, fixes } = owner;
  return (
    <li className="space-y-1">
      <ObjectLink object={ABSENT.has(state) ? { ...owner, uid: '' } : owner} />
      <div className="flex flex-wrap gap-1 pb-0.5">
        {state !== 'valid' && <Badge tone="warn">{REFERENCE_STATES[state]}</Badge>}
        <Badge>{controller ? 'controller' : 'not the controller'}</Badge>
        {blockOwnerDeletion && (
          <Badge title="If the owner is deleted in the foreground, it waits for this object">
            blocks owner’s deletion
          </Badge>
        )}
      </div>
      {explanation && !explained && (
        <p className="text-body">
          <SentenceText sentence={explanation} />
        </p>
      )}
      {canAct && fixes.length > 0 && (
        <div className="flex flex-wrap gap-1.5 pb-0.5">
          {fixes.map((fix) => (
            <FixButton key={fix.label} fix={fix} />
          ))}
        </div>
      )}
    </li>
  );
}

function Sentences({
  title,
  sentences,
}: {
  title: string;
  sentences: (Sentence & { tool?: string; owner?: Ref })[];
}): ReactNode {
  if (sentences.length === 0) return null;
  return (
    <Section title={title}>
      <Rows>
        {sentences.map((sentence, index) => (
          <li key={index}>
            {sentence.owner && <ObjectLink object={sentence.owner} className="block" />}
            {sentence.tool && <b className="font-semibold">{sentence.tool} </b>}
            <SentenceText sentence={sentence} />
          </li>
        ))}
      </Rows>
    </Section>
  );
}

/** The way up in one line, where it says more than the owners do. */
function PartOf({ detail: { lineage = [], manager } }: { detail: Detail }): ReactNode {
  const { mode } = useWorkspace();
  if (lineage.length < 2 && !manager) return null;
  const name = manager && (
    <>
      {sortOf(manager)} <b className="font-semibold">{manager.name}</b>
    </>
  );
  return (
    <Section title="Part of">
      <p className="wrap-anywhere *:not-last:after:text-muted *:not-last:after:content-['_‹_']">
        {lineage.map((owner) => (
          <span key={owner.uid}>
            <ObjectLink object={owner} />
          </span>
        ))}
        {manager && mode !== 'frozen' ? (
          <ViewLink
            to={toManagerMap(manager)}
            className="underline-offset-3 *:underline *:decoration-edge hover:underline"
          >
            {name}
          </ViewLink>
        ) : (
          name && <span>{name}</span>
        )}
      </p>
    </Section>
  );
}

export function OwnershipSections({ detail }: { detail: Detail }): ReactNode {
  const canAct = useCanAct();
  const { owners, likelyOwners, managedBy, dependents, dependentCount, findings } = detail;
  const causes = findings.flatMap((finding) => finding.causes);
  return (
    <>
      <PartOf detail={detail} />
      <Section title="Owners" action={canAct && <AdoptButton detail={detail} />}>
        {owners.length === 0 ? (
          <p className="text-muted">None, so the garbage collector leaves it alone.</p>
        ) : (
          <Rows>
            {owners.map((owner, index) => (
              <OwnerRow
                key={`${index} ${owner.uid}`}
                owner={owner}
                explained={causes.some(({ summary }) => summary === owner.explanation?.summary)}
              />
            ))}
          </Rows>
        )}
      </Section>
      <Sentences title="Likely owners" sentences={likelyOwners} />
      <Sentences title="Managed by" sentences={managedBy} />
      {dependentCount > 0 && (
        <Section title="Dependents">
          <Rows total={dependentCount}>
            {dependents.map((dependent) => (
              <li key={dependent.uid}>
                <ObjectLink object={dependent} />
              </li>
            ))}
          </Rows>
        </Section>
      )}
    </>
  );
}
