'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { OutcomeBadge } from '@/components/audit/outcome-badge';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { ObjectLink } from '@/components/ui/object-link';
import { Section } from '@/components/ui/section';
import { SentenceText } from '@/components/ui/sentence-text';
import { Spinner } from '@/components/ui/spinner';
import { formatMoment } from '@/components/ui/time';
import {
  type Aftermath,
  AFTERMATH_LABELS,
  type ObjectState,
  type Scene,
  WITHHELD_ACTIONS,
} from '@/lib/model/history/incident';
import { runsAmong, tallyOf } from '@/lib/model/actions/runs';
import { counted } from '@/lib/model/text/sentence';

const SHOWN_AT_FIRST = 4;
const TONES: Partial<Record<Aftermath['state'], Tone>> = {
  stuck: 'bad',
  unresolved: 'bad',
  deleting: 'warn',
  recreated: 'warn',
  resolved: 'good',
};

function FoldedList({ items }: { items: ReactNode[] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const folded = items.length - SHOWN_AT_FIRST;
  return (
    <>
      <ul className="space-y-1">{isOpen ? items : items.slice(0, SHOWN_AT_FIRST)}</ul>
      {folded > 0 && (
        <Button size="small" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show fewer' : `Show ${folded} more`}
        </Button>
      )}
    </>
  );
}

/** The shared object is left out, since the headline is about it. */
function changedSince({ neighbourhood, uid }: Scene, fates: ObjectState[]): ObjectState[] {
  const then = new Map(
    neighbourhood.nodes.flatMap((node) =>
      node.type === 'object' ? [[node.id, node.deletion?.state ?? 'present']] : [],
    ),
  );
  return fates.filter(
    ({ object, state }) => object.uid !== uid && state !== 'unknown' && state !== then.get(object.uid),
  );
}

export function AftermathPanel({
  scene,
  query,
}: {
  scene: Scene;
  query: UseQueryResult<Aftermath>;
}): ReactNode {
  if (query.error)
    return <Notice tone="warn">What has changed since is not known. {query.error.message}</Notice>;
  if (!query.data) return <Spinner>Comparing with the cluster…</Spinner>;
  const { state, message, objects, actions, moreActions, withheldActions } = query.data;
  const changed = changedSince(scene, objects);

  return (
    <>
      <Section title="Now" action={<Badge tone={TONES[state]}>{AFTERMATH_LABELS[state]}</Badge>}>
        <p role="status" className="wrap-anywhere text-body">
          {message}
        </p>
        {changed.length > 0 && (
          <FoldedList
            items={changed.map(({ object, state: fate }) => (
              <li key={object.uid} className="flex items-baseline justify-between gap-2 text-sm">
                <ObjectLink object={object} />
                <span className="shrink-0 text-muted">{fate}</span>
              </li>
            ))}
          />
        )}
      </Section>
      {runsAmong(actions).map(({ batch, title, stepCount, steps }) => (
        <Section key={batch} title="Runbook that was run">
          <p>
            <SentenceText sentence={title} />{' '}
            <span className="text-muted">({counted(stepCount, 'step')})</span>
          </p>
          <ol className="list-decimal space-y-1 pl-5">
            {steps.map((step) => (
              <li key={step.step} value={step.step}>
                <SentenceText sentence={step.title} />{' '}
                <span className="text-sm text-muted">{tallyOf(step)}</span>
              </li>
            ))}
          </ol>
        </Section>
      ))}
      <Section title="Actions since">
        {actions.length === 0 ? (
          !withheldActions && <p className="text-body">None through Ownerscope.</p>
        ) : (
          <FoldedList
            items={actions.map(({ id, object, description, outcome, user, startedAt }) => (
              <li key={id} className="not-first:border-t not-first:pt-2 not-last:pb-1">
                <SentenceText sentence={description} /> <OutcomeBadge outcome={outcome} />
                <div className="text-sm wrap-anywhere text-muted">
                  {user} · <time dateTime={startedAt}>{formatMoment(startedAt)}</time>
                  {object.namespace && ` · ${object.namespace}`}
                </div>
              </li>
            ))}
          />
        )}
        {withheldActions && <p className="text-sm text-muted">{WITHHELD_ACTIONS}</p>}
        {moreActions && (
          <p className="text-sm text-muted">These are the latest. The audit log has the rest.</p>
        )}
      </Section>
    </>
  );
}
