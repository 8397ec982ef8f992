'use client';

import { SearchX, Unplug } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { hasStatus, useEndpoint } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { buttonClass } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Spinner } from '@/components/ui/spinner';
import { clustersEndpoint } from '@/lib/model/api/clusters';
import { SignInLink } from '@/components/ui/sign-in-link';
import { Unconnected } from './cluster-states';
import { LiveWorkspace } from './live-workspace';
import { Page } from '@/components/shell/page';

const RETRY_MS = 3000;

/** Chooses the cluster that the URL names, or says why there is none to show. */
export function Dashboard(): ReactNode {
  const { state } = useViewState();
  const find = <Item extends { name: string }>(items: Item[] = []): Item | undefined =>
    items.find(({ name }) => name === (state.cluster ?? name));
  const { data, error, refetch } = useEndpoint(
    clustersEndpoint,
    {},
    { refetchInterval: (query) => (find(query.state.data?.items) ? false : RETRY_MS) },
  );
  const cluster = find(data?.items);

  if (data && cluster) {
    return (
      <LiveWorkspace
        key={cluster.name}
        cluster={cluster}
        clusters={data.items}
        setup={data.setup}
        onOpenClusters={() => void refetch()}
      />
    );
  }
  return (
    <Page>
      {!data && !error && (
        <div className="pt-[16dvh] text-center">
          <Spinner>Asking the server for its clusters…</Spinner>
        </div>
      )}
      {!data && error && (
        <EmptyState
          icon={Unplug}
          title="The clusters could not be listed"
          actions={hasStatus(error, 401) && <SignInLink />}
        >
          {error.message}
        </EmptyState>
      )}
      {data?.items.length === 0 && <Unconnected title="No cluster to show" connection={data.setup} />}
      {data && data.items.length > 0 && (
        <EmptyState
          icon={SearchX}
          title={`This server has no cluster named ${state.cluster ?? ''}`}
          actions={
            <Link href="/" className={buttonClass({ variant: 'primary' })}>
              Open {data.items[0]?.name}
            </Link>
          }
        >
          The link may come from another Ownerscope, or name a dump that is no longer open.
        </EmptyState>
      )}
    </Page>
  );
}
