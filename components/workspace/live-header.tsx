import Link from 'next/link';
import type { ReactNode } from 'react';
import { useOverview } from '@/components/browse/use-overview';
import { useViewState } from '@/components/data/view-state';
import { ShareButton } from '@/components/incidents/share-button';
import { SearchBox } from '@/components/search/search-box';
import { Badge } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button';
import { Picker } from '@/components/ui/picker';
import type { ClusterItem } from '@/lib/model/api/clusters';
import { livePath } from '@/lib/model/live-path';
import { counted, formatCount } from '@/lib/model/text/sentence';
import { CoverageStatus } from './coverage-status';
import { TopBar } from '@/components/shell/top-bar';

function noteOn({ watched, mode, connection, findingCounts }: ClusterItem): ReactNode {
  if (mode !== 'live') return mode;
  if (!watched) return 'not opened yet';
  if (connection.state !== 'connected')
    return <Badge tone={connection.state === 'connecting' ? 'neutral' : 'bad'}>{connection.state}</Badge>;
  const troubles = findingCounts.critical + findingCounts.warning;
  return (
    troubles > 0 && (
      <Badge tone={findingCounts.critical > 0 ? 'bad' : 'warn'}>{counted(troubles, 'finding')}</Badge>
    )
  );
}

function NamespacePicker(): ReactNode {
  const { state, go } = useViewState();
  const overview = useOverview({ live: false });
  const namespaces = (overview.data?.namespaces ?? []).map(({ name, count, terminating }) => ({
    value: name,
    text: name,
    note: terminating ? <Badge tone="warn">terminating</Badge> : formatCount(count),
  }));
  return (
    <Picker
      label="Namespace"
      value={state.ns ?? ''}
      options={[{ value: '', text: 'All namespaces' }, ...namespaces]}
      onOpen={() => void overview.refetch()}
      onChange={(ns) => go({ ns: ns || undefined })}
    />
  );
}

interface LiveHeaderProps {
  clusters: ClusterItem[];
  status: ClusterItem;
  isCutOff: boolean;
  onOpenClusters: () => void;
}

export function LiveHeader({ clusters, status, isCutOff, onOpenClusters }: LiveHeaderProps): ReactNode {
  return (
    <TopBar
      home={livePath({ cluster: status.name })}
      end={
        <>
          <CoverageStatus status={status} isCutOff={isCutOff} />
          <Link href="/incidents" prefetch={false} className={`${buttonClass()} max-sm:hidden`}>
            Incidents
          </Link>
          <ShareButton />
        </>
      }
    >
      <Picker
        label="Cluster"
        value={status.name}
        options={clusters.map((item) => ({
          value: item.name,
          text: item.name,
          note: noteOn(item.name === status.name ? status : item),
        }))}
        onOpen={onOpenClusters}
        onChange={(name) => history.pushState(null, '', livePath({ cluster: name }))}
      />
      <NamespacePicker />
      <SearchBox />
    </TopBar>
  );
}
