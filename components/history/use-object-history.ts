import type { UseQueryResult } from '@tanstack/react-query';
import { useEndpoint } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import { objectHistoryEndpoint } from '@/lib/model/api/history';
import type { ObjectHistory } from '@/lib/model/history/cascade';

/** The rest of a cascade, and the audit event that names its user, can come well after its first object. */
export const POLL_MS = 5000;
const AWAIT_MS = 1000;

/** `hasGone`: its deletion is expected, though it may not be recorded yet. */
export function useObjectHistory(uid: string, hasGone: boolean): UseQueryResult<ObjectHistory> {
  return useEndpoint(
    objectHistoryEndpoint,
    { params: { name: useWorkspace().cluster, uid } },
    { refetchInterval: ({ state: { data } }) => (hasGone && data && !data.deletion ? AWAIT_MS : POLL_MS) },
  );
}
