import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { IncidentList } from '@/components/incidents/incident-list';
import { Page } from '@/components/shell/page';

export const metadata: Metadata = { title: 'Incidents' };

export default function IncidentsPage(): ReactNode {
  return (
    <Page title="Incidents">
      <IncidentList />
    </Page>
  );
}
