import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import { Triage } from '@/components/findings/triage';
import { findingsEndpoint } from '@/lib/model/api/findings';
import type { Detail } from '@/lib/model/diagnosis/detail';

/** It asks for itself, since an accepted finding is not in the list that is open. */
export function TriageSection({ detail: { object, findings } }: { detail: Detail }): ReactNode {
  const { cluster, mode } = useWorkspace();
  const enabled = mode === 'live' && findings.length > 0;
  const { data } = useEndpoint(
    findingsEndpoint,
    { params: { name: cluster }, query: { uid: object.uid, accepted: true } },
    { refreshOn: ['findings'], enabled },
  );
  return enabled && data?.items.map((finding) => <Triage key={finding.id} finding={finding} />);
}
