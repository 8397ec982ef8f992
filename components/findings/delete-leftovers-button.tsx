import type { ReactNode } from 'react';
import { FixButton } from '@/components/actions/buttons';
import { useWorkspace } from '@/components/data/workspace-context';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { counted } from '@/lib/model/text/sentence';

/** Deletes together those leftovers of a finding that each have a fix, and so none that is in use. */
export function DeleteLeftoversButton({ finding: { type, causes } }: { finding: Finding }): ReactNode {
  const { mode } = useWorkspace();
  const uids = causes.flatMap(({ fixes: [fix] }) => fix?.action.uids ?? []);
  if (type !== 'leftover' || mode === 'frozen' || uids.length < 2) return null;
  const label = `Delete ${counted(uids.length, 'unused object')}`;
  return <FixButton fix={{ label, action: { type: 'delete', uids, propagation: 'Background' } }} />;
}
