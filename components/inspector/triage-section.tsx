import type { ReactNode } from 'react';
import { useWorkspace } from '@/components/data/workspace-context';
import { Triage } from '@/components/findings/triage';
import { useHeadlines } from '@/components/findings/use-findings';
import type { Detail } from '@/lib/model/diagnosis/detail';

/** It asks for itself, since an accepted finding is not in the list that is open. */
export function TriageSection({ detail: { object, findings } }: { detail: Detail }): ReactNode {
  const { cluster, mode } = useWorkspace();
  const enabled = mode === 'live' && findings.length > 0;
  const { data } = useHeadlines(cluster, { uid: object.uid, accepted: true }, { enabled });
  return enabled && data?.items.map((finding) => <Triage key={finding.id} finding={finding} />);
}
