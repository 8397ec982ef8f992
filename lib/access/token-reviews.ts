import { hash } from 'node:crypto';
import { decodeProtectedHeader } from 'jose';
import type { KubeClient } from '@/lib/kube/connect/client';
import { statusMessage } from '@/lib/kube/connect/errors';
import { fields, items, text, texts } from '@/lib/kube/connect/json';
import { lruOf } from '@/lib/model/lru';
import type { Identity } from '@/lib/model/access/viewer';
import { Problem } from '@/lib/model/errors/problem';

/** The API server keeps its own verdict for ten seconds more. */
export const TOKEN_TTL = 5_000;
const KEYS_TTL = 60_000;
const TIMEOUT = 10_000;
const KEYS_TIMEOUT = 3_000;

function keyIdOf(token: string): string | undefined {
  try {
    return decodeProtectedHeader(token).kid;
  } catch {
    return undefined;
  }
}

function identityIn(review: unknown): Identity | undefined {
  const { authenticated, user } = fields(review, 'status');
  const { username, uid, groups, extra } = fields(user);
  const name = text(username);
  if (authenticated !== true || !name) return undefined;
  return {
    user: name,
    // Reviews and impersonation add it for everyone.
    groups: texts(groups).filter((group) => group !== 'system:authenticated'),
    uid: text(uid),
    extra: Object.fromEntries(Object.entries(fields(extra)).map(([key, values]) => [key, texts(values)])),
  };
}

/** What one cluster says of bearer tokens. Only their hashes are kept. */
export class TokenReviews {
  private readonly verdicts = lruOf<Promise<Identity | undefined>>(10_000, { ttl: TOKEN_TTL });
  private keys?: { ids: Promise<unknown[]>; at: number };

  constructor(private readonly client: Pick<KubeClient, 'request' | 'read'>) {}

  /** Whether `holderOf` would answer without asking. */
  knows(token: string): boolean {
    return this.verdicts.has(hash('sha256', token));
  }

  /** Nothing if the cluster does not accept it. Rejects with a `Problem` if it gives no verdict. */
  holderOf(token: string): Promise<Identity | undefined> {
    const key = hash('sha256', token);
    const known = this.verdicts.get(key);
    if (known) return known;
    const verdict = this.review(token);
    this.verdicts.set(key, verdict);
    verdict.catch(() => this.verdicts.delete(key));
    return verdict;
  }

  /** Whether it names a key of this cluster's service accounts. That proves nothing, but the token is not sent. */
  async mayHaveIssued(token: string): Promise<boolean> {
    const id = keyIdOf(token);
    if (id === undefined) return false;
    if (!this.keys || performance.now() - this.keys.at > KEYS_TTL)
      this.keys = { ids: this.readKeyIds(), at: performance.now() };
    return (await this.keys.ids).includes(id);
  }

  private async readKeyIds(): Promise<unknown[]> {
    const signal = AbortSignal.timeout(KEYS_TIMEOUT);
    try {
      const set = await this.client.read({
        path: '/openid/v1/jwks',
        accept: 'application/jwk-set+json',
        signal,
      });
      return items(fields(set).keys).map(({ kid }) => kid);
    } catch {
      // A cluster that was down is asked again as soon as a verdict would be.
      if (this.keys) this.keys.at -= KEYS_TTL - TOKEN_TTL;
      return [];
    }
  }

  /** Its errors go to someone who is not signed in, so they do not say where the cluster is. */
  private async review(token: string): Promise<Identity | undefined> {
    const unchecked = (why: string, cause: unknown): Problem =>
      new Problem(503, `The token cannot be checked: ${why}.`, { cause });
    const path = '/apis/authentication.k8s.io/v1/tokenreviews';
    const answer = await this.client
      .request({ method: 'POST', path, body: { spec: { token } }, timeout: TIMEOUT })
      .catch((cause: unknown) => {
        throw unchecked('the cluster does not answer', cause);
      });
    if (answer.status < 300) return identityIn(answer.body);
    const why =
      answer.status === 403
        ? 'Ownerscope’s own account needs the right to create TokenReviews'
        : `the cluster answered ${answer.status}`;
    throw unchecked(why, statusMessage(answer));
  }
}
