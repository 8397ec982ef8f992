import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { FleetTable } from '@/components/fleet/fleet-table';
import { OtherPages } from '@/components/records/other-pages';
import { Page } from '@/components/shell/page';

export const metadata: Metadata = { title: 'Fleet' };

export default function FleetPage(): ReactNode {
  return (
    <Page title="Fleet" actions={<OtherPages current="/fleet" />}>
      <FleetTable />
    </Page>
  );
}
