import type { ReactNode } from 'react';
import { useOpenDialog } from '@/components/actions/open-dialog';
import { RunDialog } from './run-dialog';
import { UninstallDialog } from './uninstall-dialog';

export function RunbookHost(): ReactNode {
  const opened = useOpenDialog();
  if (opened?.type === 'uninstall') return <UninstallDialog uid={opened.uid} />;
  return opened?.type === 'run' && <RunDialog goal={opened.goal} runbook={opened.runbook} />;
}
