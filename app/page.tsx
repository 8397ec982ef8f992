import type { ReactNode } from 'react';
import { Dashboard } from '@/components/shell/dashboard';

export default function DashboardPage(): ReactNode {
  return <Dashboard />;
}
