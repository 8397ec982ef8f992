import { SearchX } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Page } from '@/components/shell/page';
import { buttonClass } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export default function NotFound(): ReactNode {
  const home = (
    <Link href="/" className={buttonClass({ variant: 'primary' })}>
      Open the live view
    </Link>
  );
  return (
    <Page>
      <EmptyState icon={SearchX} title="There is no page at this address" actions={home}>
        The link may have been cut short when it was pasted.
      </EmptyState>
    </Page>
  );
}
