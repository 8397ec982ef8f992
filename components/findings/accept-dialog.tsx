import { type ReactNode, useId, useState } from 'react';
import { call } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Input, inputClass } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { SentenceText } from '@/components/ui/sentence-text';
import { toast } from '@/components/ui/toast';
import { acceptEndpoint } from '@/lib/model/api/acceptances';
import { MAX_REASON_LENGTH } from '@/lib/model/diagnosis/acceptance';
import type { Headline } from '@/lib/model/diagnosis/headline';
import { useTriage } from './use-triage';

export function AcceptDialog({ finding, onClose }: { finding: Headline; onClose: () => void }): ReactNode {
  const form = useId();
  const [reason, setReason] = useState(finding.acceptance?.reason ?? '');
  const [day, setDay] = useState('');
  const [today] = useState(() => new Date().toLocaleDateString('sv'));
  const accept = useTriage(async (name) => {
    // To the end of the reader's own day.
    const until = day ? new Date(`${day}T23:59:59`).toISOString() : undefined;
    await call(acceptEndpoint, { params: { name }, body: { findingId: finding.id, reason, until } });
    toast('The finding has moved to Accepted.');
    onClose();
  });
  return (
    <Dialog
      open
      holds
      onOpenChange={onClose}
      title="Accept this finding"
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" form={form} variant="primary" disabled={accept.isPending || !reason.trim()}>
            Accept
          </Button>
        </>
      }
    >
      <p>
        <b className="font-semibold">
          <SentenceText sentence={finding.title} plain />
        </b>
        <span className="block text-body">
          <SentenceText sentence={finding.brief} plain />
        </span>
      </p>
      <form
        id={form}
        className="space-y-3"
        onSubmit={(event) => {
          event.preventDefault();
          accept.mutate();
        }}
      >
        <label className="grid gap-1 font-medium">
          Reason
          <textarea
            required
            rows={2}
            maxLength={MAX_REASON_LENGTH}
            value={reason}
            onChange={(event) => setReason(event.target.value)}
            className={`${inputClass} font-normal`}
          />
        </label>
        <label className="grid justify-items-start gap-1 font-medium">
          Until (optional)
          <Input
            type="date"
            min={today}
            max="9999-12-30"
            value={day}
            onChange={(event) => setDay(event.target.value)}
            className="font-normal"
          />
        </label>
      </form>
      <p className="text-body">
        It leaves the lists, counts, metrics and notices for everyone. It comes back after that day, or if it
        gets more severe or spreads to another object. Nothing is written to the cluster.
      </p>
      {accept.error && <Notice tone="bad">{accept.error.message}</Notice>}
    </Dialog>
  );
}
