import type { ReactNode } from 'react';
import { closeDialog, openDialog } from '@/components/actions/open-dialog';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ObjectRows } from '@/components/ui/object-rows';
import { Pending } from '@/components/ui/pending';
import { SentenceText } from '@/components/ui/sentence-text';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { DAEMON_SET, DEPLOYMENT, STATEFUL_SET } from '@/lib/model/objects/kinds';
import { groupKindOf } from '@/lib/model/objects/ref';
import { releaseRecordedBy } from '@/lib/model/relations/helm';
import { GITOPS_KINDS } from '@/lib/model/relations/manages';
import { formatCount } from '@/lib/model/text/sentence';
import { RunbookReview } from './runbook-review';
import { useRunbook } from './use-runbook';

const QUESTION = 'Is it safe to uninstall?';
const INSTALLED_KINDS = [DEPLOYMENT, STATEFUL_SET, DAEMON_SET, ...GITOPS_KINDS];

export function UninstallButton({
  detail: { object, labels },
}: {
  detail: Pick<Detail, 'object' | 'labels'>;
}): ReactNode {
  if (!INSTALLED_KINDS.includes(groupKindOf(object)) && !releaseRecordedBy({ ...object, labels }))
    return null;
  return (
    <Button size="small" onClick={() => openDialog({ type: 'uninstall', uid: object.uid })}>
      {QUESTION}
    </Button>
  );
}

export function UninstallDialog({ uid }: { uid: string }): ReactNode {
  const chosen = useRunbook('uninstall', uid);
  const runbook = chosen.query.error ? undefined : chosen.query.data;
  const lists = runbook?.inventory.filter(({ objectCount }) => objectCount > 0) ?? [];
  return (
    <Dialog
      open
      wide
      onOpenChange={closeDialog}
      title={runbook ? <SentenceText sentence={runbook.explanation.title} plain /> : QUESTION}
    >
      {runbook ? (
        <RunbookReview chosen={chosen} runbook={runbook} plain />
      ) : (
        <Pending query={chosen.query} what="the steps" />
      )}
      <div className="space-y-1.5 not-empty:border-t not-empty:pt-3">
        {lists.map(({ title, objects, objectCount }) => (
          <details key={title} className="space-y-1.5">
            <summary className="text-body">
              {title} <span className="text-muted tabular-nums">({formatCount(objectCount)})</span>
            </summary>
            <ObjectRows objects={objects} total={objectCount} plain />
          </details>
        ))}
      </div>
    </Dialog>
  );
}
