'use client';

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Page } from '@/components/shell/page';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export default function ErrorPage({ error }: { error: Error }): ReactNode {
  const reload = (
    <Button variant="primary" onClick={() => location.reload()}>
      Reload
    </Button>
  );
  return (
    <Page>
      <EmptyState icon={TriangleAlert} title="This page could not be drawn" actions={reload}>
        <p>
          The fault is in the page, not in the cluster. If the server was just upgraded, a reload mends it.
        </p>
        <code>{error.message}</code>
      </EmptyState>
    </Page>
  );
}
