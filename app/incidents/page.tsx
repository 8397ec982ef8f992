import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { IncidentList } from '@/components/incidents/incident-list';
import { OtherPages } from '@/components/records/other-pages';
import { Page } from '@/components/shell/page';

export const metadata: Metadata = { title: 'Incidents' };

export default function IncidentsPage(): ReactNode {
  return (
    <Page title="Incidents" actions={<OtherPages current="/incidents" />}>
      <IncidentList />
    </Page>
  );
}
