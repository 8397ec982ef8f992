import type { ReactNode } from 'react';
import { ClearFinalizerButton } from '@/components/actions/buttons';
import { useEndpoint } from '@/components/data/api';
import { useCanAct, useWorkspace } from '@/components/data/workspace-context';
import { ObjectRows } from '@/components/ui/object-rows';
import { Section } from '@/components/ui/section';
import { holdersEndpoint } from '@/lib/model/api/views';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Cause, Finding } from '@/lib/model/diagnosis/finding';
import { counted } from '@/lib/model/text/sentence';
import { DeleteLeftoversButton } from '@/components/findings/delete-leftovers-button';

/** Clears a cause's finalizer from all the holders that are like its own: stuck on it, or not yet. */
function ClearAll({ finding, cause }: { finding: Finding; cause: Cause }): ReactNode {
  const { cluster } = useWorkspace();
  const { finalizer = '', verdict, object } = cause;
  const namespace = finding.namespaceCount === 1 ? object.namespace : undefined;
  const { data } = useEndpoint(
    holdersEndpoint,
    { params: { name: cluster }, query: { finalizer, namespace } },
    { refreshOn: ['findings'] },
  );
  const { uids = [], terminating = 0 } =
    data?.groups.find(({ judgement }) => judgement.verdict === verdict) ?? {};
  const alike = finding.type === 'stuck-deletion' ? uids.slice(0, terminating) : uids.slice(terminating);
  return alike.length > 1 && <ClearFinalizerButton finalizer={finalizer} uids={alike} />;
}

/** The rest of a finding that reaches beyond the selected object's own chain. */
export function SharedTrouble({ finding, detail }: { finding: Finding; detail: Detail }): ReactNode {
  const canAct = useCanAct();
  const chain = new Set([detail.object, ...(detail.deletion?.path ?? [])].map(({ uid }) => uid));
  if (finding.objects.every(({ uid }) => chain.has(uid))) return null;
  const own =
    finding.type === 'stuck-deletion' ? detail.deletion : detail.findings.find(({ id }) => id === finding.id);
  const cause = own?.causes[0];
  const canClear = canAct && cause?.reason === 'finalizer' && cause.verdict === 'dead';
  return (
    <Section
      title={`${counted(finding.objectCount, 'object')} affected`}
      action={
        canClear ? <ClearAll finding={finding} cause={cause} /> : <DeleteLeftoversButton finding={finding} />
      }
    >
      <ObjectRows objects={finding.objects} total={finding.objectCount} />
    </Section>
  );
}
