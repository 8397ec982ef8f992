import type { ReactNode } from 'react';
import { Dashboard } from '@/components/workspace/dashboard';

export default function DashboardPage(): ReactNode {
  return <Dashboard />;
}
