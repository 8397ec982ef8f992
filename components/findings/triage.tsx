import { type ReactNode, useState } from 'react';
import { call } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { formatDay, formatMoment } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';
import { withdrawEndpoint } from '@/lib/model/api/acceptances';
import { type Acceptance, isInForce } from '@/lib/model/diagnosis/acceptance';
import type { Headline } from '@/lib/model/diagnosis/headline';
import { AcceptDialog } from './accept-dialog';
import { useTriage } from './use-triage';
import { FINDING_TYPES } from './words';

function Day({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={formatMoment(at)} className="whitespace-nowrap">
      {formatDay(at)}
    </time>
  );
}

function Terms({ acceptance: { by, at, until, reason, lapsed } }: { acceptance: Acceptance }): ReactNode {
  return (
    <Notice tone={lapsed ? 'warn' : 'neutral'} className="space-y-1">
      <p>
        {lapsed ? 'It was accepted' : 'Accepted'} by <b className="font-semibold">{by}</b> on <Day at={at} />
        {until && (
          <>
            , until <Day at={until} />
          </>
        )}
        .{lapsed === 'worse' && ' It has got worse since.'}
        {lapsed === 'expired' && ' That has run out.'}
      </p>
      {reason && <p className="whitespace-pre-line">“{reason}”</p>}
    </Notice>
  );
}

/** When a finding was first seen, and its acceptance or the way to one. A dump's findings have neither. */
export function Triage({ finding }: { finding: Headline }): ReactNode {
  const { type, firstSeen, acceptance } = finding;
  const [isAccepting, setAccepting] = useState(false);
  const withdraw = useTriage(async (name) => {
    await call(withdrawEndpoint, { params: { name, id: acceptance?.id ?? '' } });
    toast('The finding is back in the lists.');
  });
  if (!firstSeen) return null;
  return (
    <div role="group" aria-label={`${FINDING_TYPES[type]}: acceptance`} className="space-y-1.5 text-left">
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted">
          {FINDING_TYPES[type]}, first seen <Day at={firstSeen} />
        </p>
        {isInForce(acceptance) ? (
          <Button size="small" disabled={withdraw.isPending} onClick={() => withdraw.mutate()}>
            Withdraw
          </Button>
        ) : (
          <Button size="small" onClick={() => setAccepting(true)}>
            Accept…
          </Button>
        )}
      </div>
      {acceptance && <Terms acceptance={acceptance} />}
      {withdraw.error && <Notice tone="bad">{withdraw.error.message}</Notice>}
      {isAccepting && <AcceptDialog finding={finding} onClose={() => setAccepting(false)} />}
    </div>
  );
}
