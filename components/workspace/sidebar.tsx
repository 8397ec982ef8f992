import type { ReactNode } from 'react';
import { BrowsePane } from '@/components/browse/browse-pane';
import { PinnedPages } from '@/components/browse/cluster-pages';
import { useOverview } from '@/components/browse/use-overview';
import { useViewState } from '@/components/data/view-state';
import { FindingsPane } from '@/components/findings/findings-pane';
import type { Findings } from '@/components/findings/use-findings';
import { Pending } from '@/components/ui/pending';
import { Spinner } from '@/components/ui/spinner';
import type { ClusterItem } from '@/lib/model/api/clusters';
import type { Headline } from '@/lib/model/diagnosis/headline';

/** Why an empty list of findings may not mean that all is well. */
function caveatOf({ coverage, connection, restricted }: ClusterItem): string | undefined {
  if (connection.state !== 'connected') return 'The cluster cannot be read at the moment.';
  if (restricted) return 'This covers only what your own rights let you list.';
  if (coverage.live === coverage.kinds) {
    const watched = coverage.namespaces?.join(', ');
    return watched && `Only these namespaces are watched: ${watched}. Start without -n to see the others.`;
  }
  return `Only ${coverage.live} of ${coverage.kinds} kinds are in sight, so something may be missed. The light in the top bar lists the gaps.`;
}

interface SidebarProps {
  status: ClusterItem;
  findings: Findings;
  current: Headline | undefined;
}

export function Sidebar({ status, findings, current }: SidebarProps): ReactNode {
  const { ns, tab, kind } = useViewState().state;
  const namespaces = useOverview({ live: false }).data?.namespaces;
  const isUnknown = ns !== undefined && namespaces?.every(({ name }) => name !== ns) === true;
  // It may be about to be made.
  useOverview({ live: isUnknown });
  const placeholder = status.ready ? (
    <Pending query={findings.query} what="the findings" />
  ) : (
    <div className="p-4">
      <Spinner>Still reading the cluster…</Spinner>
    </div>
  );
  return (
    <>
      <FindingsPane
        lists={findings.isComplete || findings.all.length > 0 ? findings.lists : undefined}
        current={current}
        placeholder={placeholder}
        caveat={
          isUnknown
            ? `No namespace named ${ns} is in sight. Choose another in the top bar.`
            : caveatOf(status)
        }
        browse={<BrowsePane />}
        onMore={findings.showMore}
      />
      {(tab !== 'browse' || kind) && <PinnedPages />}
    </>
  );
}
