import type { ReactNode } from 'react';
import { formatMoment } from '@/components/ui/time';
import type { Cascade, DeletedObject, ObjectHistory } from '@/lib/model/history/cascade';
import { HOW_TO_KNOW_WHO, meansOf } from '@/lib/model/history/cascade-words';
import { formatDuration } from '@/lib/model/text/duration';
import { formatWhen } from './words';

/** Less is the ordinary time that a deletion takes. */
const SLOW_MS = 5000;

/** A flag must not break after its dashes. */
function withFlags(text: string): ReactNode[] {
  return text.split(/(--[a-z-]+)/).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <code key={index} className="whitespace-nowrap">
        {piece}
      </code>
    ),
  );
}

function Requester({ by, of }: { by: NonNullable<Cascade['by']>; of?: Cascade['root'] }): ReactNode {
  return (
    <p>
      <b className="font-semibold">{by.user}</b>
      {of && ` deleted ${of.kind} ${of.name}`} <span className="text-body">{meansOf(by)}</span>
    </p>
  );
}

interface FactsProps {
  deletion: DeletedObject;
  history: ObjectHistory;
}

function Who({
  deletion: { by, object, reason },
  history: { cascade, hasAuditEvents },
}: FactsProps): ReactNode {
  // That the garbage collector took a dependent says nothing: who deleted the root does.
  const isOwn = cascade?.root.uid === object.uid || reason === 'direct';
  if (cascade?.by && !isOwn) return <Requester by={cascade.by} of={cascade.root} />;
  if (by && isOwn) return <Requester by={by} />;
  if (cascade?.root.hidden) return 'It began with an object that your rights do not let you see.';
  if (cascade && cascade.reason !== 'direct' && !cascade.unsettled)
    return cascade.reason === 'invalid-reference' ? 'The garbage collector.' : 'A controller, by itself.';
  return (
    <>
      Not known.{' '}
      <span className="text-body">
        {hasAuditEvents ? 'No audit event of it has reached Ownerscope.' : withFlags(HOW_TO_KNOW_WHO)}
      </span>
    </>
  );
}

export function DeletionFacts({ deletion, history }: FactsProps): ReactNode {
  const { createdAt, beganAt, goneAt, earliest } = deletion;
  const took = goneAt && !earliest ? Date.parse(goneAt) - Date.parse(beganAt) : 0;
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1 wrap-anywhere [&>dd]:min-w-0 [&>dt]:whitespace-nowrap [&>dt]:text-muted">
      <dt>When</dt>
      <dd>
        {goneAt ? formatWhen(goneAt, earliest) : `Terminating since ${formatMoment(beganAt)}`}
        {earliest && ', while nothing was watching'}
        {took > SLOW_MS && `, after ${formatDuration(took)} of terminating`}
      </dd>
      <dt>Who</dt>
      <dd>
        <Who deletion={deletion} history={history} />
      </dd>
      <dt>Created</dt>
      <dd>{formatMoment(createdAt)}</dd>
    </dl>
  );
}
