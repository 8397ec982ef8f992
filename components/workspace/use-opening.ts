import { useEffect } from 'react';
import { useViewState } from '@/components/data/view-state';
import { groupOfFinding, worstOf } from '@/components/findings/groups';
import type { Headline } from '@/lib/model/diagnosis/headline';

/** Opens on the worst finding, or else on the namespace's map or the overview. It is written to the URL, so later findings move nothing. */
export function useOpening(cluster: string, findings: Headline[] | undefined): void {
  const { state, go } = useViewState();
  useEffect(() => {
    if (state.uid !== undefined || state.page !== undefined) {
      if (state.cluster === undefined) go({ cluster }, { replace: true });
    } else if (findings) {
      const worst = worstOf(findings.filter(({ uid }) => uid));
      const opening = worst && {
        uid: worst.uid,
        finding: worst.id,
        tab: state.tab ?? groupOfFinding(worst),
      };
      go({ cluster, ...(opening ?? { page: state.ns ? 'map' : 'overview' }) }, { replace: true });
    }
  }, [cluster, findings, state, go]);
}
