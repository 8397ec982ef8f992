import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { AuditLog } from '@/components/audit/audit-log';
import { OtherPages } from '@/components/records/other-pages';
import { Page } from '@/components/shell/page';

export const metadata: Metadata = { title: 'Audit log' };

export default function AuditPage(): ReactNode {
  return (
    <Page title="Audit log" actions={<OtherPages current="/audit" />}>
      <AuditLog />
    </Page>
  );
}
