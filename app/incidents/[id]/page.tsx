import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { IncidentView } from '@/components/workspace/incident-view';

export const metadata: Metadata = { title: 'Incident' };

export default async function IncidentPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  return <IncidentView id={(await params).id} />;
}
