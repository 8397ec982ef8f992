'use client';

import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { call } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { Section } from '@/components/ui/section';
import { formatMoment } from '@/components/ui/time';
import type { ClusterItem } from '@/lib/model/api/clusters';
import { declareDumpEndpoint } from '@/lib/model/api/dumps';
import { countOmissions, describeOmission, type DumpReport } from '@/lib/model/source/dump-report';
import { counted } from '@/lib/model/text/sentence';

interface DumpProps {
  status: ClusterItem;
  dump: DumpReport;
}

/** What the banner says of a dump. */
export function DumpSummary({ status: { now }, dump: { undated, whole, passedOver } }: DumpProps): ReactNode {
  return (
    <>
      <b>
        This is a dump from {formatMoment(now)}
        {undated && ' or later'}
        {whole && ', declared whole'}.
      </b>{' '}
      {passedOver.length > 0 && `Passed over ${countOmissions(passedOver)}. `}
      Actions are rehearsed and change no cluster.
    </>
  );
}

function Completeness({ status: { coverage }, dump: { whole } }: DumpProps): ReactNode {
  const complete = `${coverage.live} of ${counted(coverage.kinds, 'kind')}`;
  if (whole === undefined) return <p>Ownerscope wrote this dump, and recorded {complete} as read in full.</p>;
  if (whole)
    return <p>It was declared whole, so {complete} count as complete: what it lacks does not exist.</p>;
  return (
    <>
      <p>
        The files show {complete} to be complete. In the others, what they lack is unknown: no owner is called
        gone on that account, and no controller dead.
      </p>
      <Notice tone="warn">
        Declare it whole only if every kind was saved, from every namespace, with no selector and no refusal.
        Otherwise a running controller can be called dead. Rehearsed actions are reset.
      </Notice>
    </>
  );
}

/** What the dump proves and what was passed over, and the place to declare it whole. */
export function AboutDump({ status, dump }: DumpProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { undated, whole, passedOver } = dump;
  const declaration = useMutation({
    mutationFn: () => call(declareDumpEndpoint, { params: { name: status.name }, body: { whole: !whole } }),
    onSuccess: () => location.reload(),
  });
  return (
    <>
      <Button size="small" onClick={() => setIsOpen(true)}>
        What it holds…
      </Button>
      <Dialog
        open={isOpen}
        onOpenChange={setIsOpen}
        title="What this dump holds"
        footer={
          <>
            <Button onClick={() => setIsOpen(false)}>Dismiss</Button>
            {whole !== undefined && (
              <Button disabled={declaration.isPending} onClick={() => declaration.mutate()}>
                {whole ? 'Take that back' : 'Declare it whole'}
              </Button>
            )}
          </>
        }
      >
        {undated && (
          <Section title="Time">
            <p>
              Nothing shows when it was saved, so every held deletion is a finding, of unknown age. Leases
              from kube-system would date it.
            </p>
          </Section>
        )}
        {passedOver.length > 0 && (
          <Section title="Not read">
            <ul className="list-disc space-y-1 pl-5 wrap-anywhere">
              {passedOver.map(describeOmission).map((line) => (
                <li key={line}>{line.replaceAll('`', '')}</li>
              ))}
            </ul>
          </Section>
        )}
        <Section title="Coverage">
          <Completeness status={status} dump={dump} />
        </Section>
        {declaration.error && <Notice tone="bad">{declaration.error.message}</Notice>}
      </Dialog>
    </>
  );
}
