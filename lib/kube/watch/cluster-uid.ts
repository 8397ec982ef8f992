import type { KubeClient } from '@/lib/kube/connect/client';
import { statusOf } from '@/lib/kube/connect/errors';

/** The UID of `kube-system`, which stands for the cluster. Nothing if it may not be read. */
export async function readClusterUid(client: KubeClient): Promise<string | undefined> {
  try {
    const namespace = await client.read({ path: '/api/v1/namespaces/kube-system', metadataOnly: true });
    return (namespace as { metadata?: { uid?: string } }).metadata?.uid;
  } catch (error) {
    if (statusOf(error) === 403 || statusOf(error) === 404) return undefined;
    throw error;
  }
}
