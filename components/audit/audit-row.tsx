'use client';

import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/section';
import { SentenceText } from '@/components/ui/sentence-text';
import { formatMoment } from '@/components/ui/time';
import { VerdictBadge } from '@/components/ui/verdict-badge';
import type { AuditEntry, Ownership } from '@/lib/model/actions/audit';
import { ManifestLinks, SavedManifest } from './manifests';
import { OutcomeBadge, OUTCOMES } from './outcome-badge';
import { useUrlFilter } from '@/components/data/use-url-filter';

const CONFIRMATIONS: Record<AuditEntry['confirmation'], string> = {
  none: 'It needed one click.',
  click: 'It was confirmed in a dialog.',
  typed: 'It was confirmed by typing a phrase.',
};

function OwnershipList({ ownership }: { ownership: Ownership | null | undefined }): ReactNode {
  if (ownership === undefined) return <p className="text-body">It was not read back.</p>;
  if (ownership === null) return <p className="text-body">The object is gone.</p>;
  const { owners, finalizers, terminating } = ownership;
  return (
    <ul className="wrap-anywhere text-body">
      {terminating && <li>Terminating</li>}
      {owners.length === 0 && <li>No owners</li>}
      {owners.map(({ kind, name, controller, blockOwnerDeletion }, index) => (
        <li key={index}>
          {controller ? 'Controller' : 'Owner'} {kind}{' '}
          <b className="font-semibold text-ink">{name || '(hidden)'}</b>
          {blockOwnerDeletion && ', blocking'}
        </li>
      ))}
      {finalizers.length === 0 && <li>No finalizers</li>}
      {finalizers.map((finalizer, index) => (
        <li key={index}>
          Finalizer <code className="text-ink">{finalizer}</code>
        </li>
      ))}
    </ul>
  );
}

function Narrow({ entry: { object, batch, user, cluster, runbook } }: { entry: AuditEntry }): ReactNode {
  const [, change] = useUrlFilter();
  const choices = {
    object: { uid: object.uid },
    [runbook ? 'run' : 'action']: { batch },
    user: { user },
    ...(object.namespace && { namespace: { namespace: object.namespace } }),
    cluster: { cluster: cluster.name },
  };
  return (
    <div className="flex flex-wrap items-center gap-1.5 text-sm text-muted sm:col-span-2">
      Show only
      {Object.entries(choices).map(([label, filter]) => (
        <Button key={label} size="small" onClick={() => change(filter)}>
          this {label}
        </Button>
      ))}
    </div>
  );
}

export function AuditRow({ entry }: { entry: AuditEntry }): ReactNode {
  const { description, object, cluster, user, startedAt, outcome, message, judgement, runbook, batch } =
    entry;
  return (
    <li>
      <details className="group">
        <summary className="flex items-start gap-2 px-3 py-2.5 -outline-offset-2 hover:bg-hover">
          <ChevronRight className="mt-0.5 size-3.5 shrink-0 text-muted group-open:rotate-90" />
          <span className="min-w-0 flex-1">
            <SentenceText sentence={description} plain />
            <span className="block text-sm wrap-anywhere text-muted">
              <time dateTime={startedAt}>{formatMoment(startedAt)}</time> · {user} · {cluster.name}
              {object.namespace && ` · ${object.namespace}`}
              {runbook && ` · step ${runbook.step} of ${runbook.stepCount}: ${runbook.title.summary}`}
            </span>
          </span>
          <OutcomeBadge outcome={outcome} />
        </summary>
        <div className="grid gap-x-6 gap-y-3 border-t bg-panel py-3 pr-3 pl-8.5 sm:grid-cols-2">
          <p className="wrap-anywhere sm:col-span-2">
            {message ?? `${OUTCOMES[outcome ?? 'pending'].meaning}.`}{' '}
            <span className="text-muted">{CONFIRMATIONS[entry.confirmation]}</span>
          </p>
          {entry.action.findingId === undefined && (
            <>
              <Section title="Before">
                <OwnershipList ownership={entry.before} />
              </Section>
              <Section title="After">
                <OwnershipList ownership={entry.after} />
              </Section>
            </>
          )}
          {judgement && (
            <div className="sm:col-span-2">
              <Section title="Verdict at the time">
                <p className="flex flex-wrap items-center gap-2">
                  <code>{judgement.name}</code> <VerdictBadge verdict={judgement.verdict} />
                </p>
                <ul className="list-disc pl-4 text-body">
                  {judgement.evidence.map((evidence, index) => (
                    <li key={index}>
                      <SentenceText sentence={evidence} />
                      {evidence.at && ` (${formatMoment(evidence.at)})`}
                    </li>
                  ))}
                </ul>
              </Section>
            </div>
          )}
          {(entry.hasManifest ?? runbook) && (
            <div className="space-y-1.5 sm:col-span-2">
              {entry.hasManifest && <SavedManifest batch={batch} uid={object.uid} />}
              <ManifestLinks batch={batch} />
            </div>
          )}
          <Narrow entry={entry} />
        </div>
      </details>
    </li>
  );
}
