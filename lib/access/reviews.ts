import pLimit from 'p-limit';
import type { KubeClient } from '@/lib/kube/connect/client';
import { statusMessage } from '@/lib/kube/connect/errors';
import { fields } from '@/lib/kube/connect/json';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import type { Identity } from '@/lib/model/access/viewer';

const CONCURRENCY = 16;
const TIMEOUT = 10_000;

/** The `resourceAttributes` of an access review. */
export interface ResourceAttributes {
  verb: 'get' | 'list' | 'update';
  group: string;
  resource: string;
  namespace?: string;
  name?: string;
}

/** Rejects with a `Problem` when the cluster gives no verdict. */
export type Review = (identity: Identity, question: ResourceAttributes) => Promise<boolean>;

/** Asks as the server itself, so that a read-only installation needs no right to impersonate. */
export function subjectAccessReviews(client: Pick<KubeClient, 'request'>): Review {
  const limit = pLimit(CONCURRENCY);
  let failure: { at: number; problem: Problem } | undefined;

  async function ask(identity: Identity, resourceAttributes: ResourceAttributes): Promise<boolean> {
    const response = await client.request({
      method: 'POST',
      path: '/apis/authorization.k8s.io/v1/subjectaccessreviews',
      // Impersonation adds this group by itself, and a review does not.
      body: {
        spec: { ...identity, groups: [...identity.groups, 'system:authenticated'], resourceAttributes },
      },
      timeout: TIMEOUT,
    });
    if (response.status >= 300) throw new Error(statusMessage(response));
    return fields(response.body, 'status').allowed === true;
  }

  return (identity, question) => {
    const queuedAt = performance.now();
    return limit(async () => {
      // Hundreds may be queued behind a dead connection, and must not each wait it out.
      if (failure && failure.at > queuedAt) throw failure.problem;
      try {
        return await ask(identity, question);
      } catch (cause) {
        const message = `Your rights cannot be checked, so nothing of this cluster is shown. ${messageOf(cause)}`;
        failure = { at: performance.now(), problem: new Problem(503, message, { cause }) };
        throw failure.problem;
      }
    });
  };
}
