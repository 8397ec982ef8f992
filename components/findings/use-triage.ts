import { useMutation, type UseMutationResult, useQueryClient } from '@tanstack/react-query';
import { refresher } from '@/components/data/refresher';
import { useWorkspace } from '@/components/data/workspace-context';

/** Accepts a finding or takes that back, in the cluster on the screen, and has the lists follow. */
export function useTriage(
  send: (cluster: string) => Promise<unknown>,
): UseMutationResult<unknown, Error, void> {
  const client = useQueryClient();
  const { cluster } = useWorkspace();
  return useMutation({ mutationFn: () => send(cluster), onSettled: () => refresher(client)('findings') });
}
