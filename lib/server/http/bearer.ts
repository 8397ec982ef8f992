import type { IncomingMessage, ServerResponse } from 'node:http';
import { TOKEN_TTL, type TokenReviews } from '@/lib/access/token-reviews';
import { accountOf, type Caller } from '@/lib/model/access/viewer';
import { CLUSTER_HEADER } from '@/lib/model/api/session';
import { Problem } from '@/lib/model/errors/problem';
import type { Recorder } from '@/lib/incidents/recorder';
import type { Clusters } from '@/lib/server/clusters';
import type { OpenCluster } from '@/lib/server/open-cluster';
import type { Visitor } from './visitor';

type Reviewer = OpenCluster & { tokens: TokenReviews; recorder: Recorder };

function isReviewer(cluster: OpenCluster): cluster is Reviewer {
  return cluster.tokens !== undefined && cluster.recorder !== undefined;
}

export function bearerTokenOf({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** Lets a script in with a Kubernetes token, which counts on the one cluster that reviews it. */
export class Bearers {
  /** `count` throws if an address asks too often. */
  constructor(
    private readonly clusters: Clusters,
    private readonly count: (address: string) => void,
  ) {}

  /** Rejects with a `Problem`. The answer is cut off if the token ends while it is being sent. */
  async admit(token: string, url: URL, response: ServerResponse): Promise<Visitor> {
    const { req: request } = response;
    const { name, tokens, recorder } = await this.reviewerOf(token, url, request);
    // Anyone can make up tokens, and each costs the cluster a request.
    if (!tokens.knows(token)) this.count(request.socket.remoteAddress ?? '');
    const identity = await tokens.holderOf(token);
    if (!identity) throw new Problem(401, `The cluster “${name}” does not accept the token.`);
    const cluster = await recorder.identify().catch((cause: unknown) => {
      throw new Problem(503, 'The token cannot be checked: the cluster does not answer.', { cause });
    });

    // While the cluster gives no verdict it gives no rights either.
    const checkAgain = (): void =>
      void tokens.holderOf(token).then(
        (holder) => JSON.stringify(holder) === JSON.stringify(identity) || response.destroy(),
        () => undefined,
      );
    if (!response.closed) {
      const timer = setInterval(checkAgain, TOKEN_TTL / 2);
      response.once('close', () => clearInterval(timer));
    }
    // An admin reads the records of every cluster, which one cluster's word must not open.
    const caller: Caller = { identity, admin: false, cluster };
    return { caller, client: `token ${accountOf(caller) ?? ''}` };
  }

  /** Clusters are never tried in turn: each that is shown a token could use it on the one that it is for. */
  private async reviewerOf(token: string, url: URL, request: IncomingMessage): Promise<Reviewer> {
    const reviewers = this.clusters.all().filter(isReviewer);
    const [header] = request.headersDistinct[CLUSTER_HEADER.toLowerCase()] ?? [];
    if (header !== undefined) {
      const name = Buffer.from(header, 'latin1').toString();
      const named = reviewers.find((cluster) => cluster.name === name);
      if (named) return named;
      throw new Problem(401, `${CLUSTER_HEADER} names no cluster of this server.`);
    }
    const [only, second] = reviewers;
    if (!only) throw new Problem(401, 'This server has no cluster that could review a token.');
    if (!second) return only;

    const [, segment = ''] = /^\/api\/v1\/clusters\/([^/]+)/.exec(url.pathname) ?? [];
    const inPath = reviewers.find(({ name }) => name === decodeURIComponent(segment));
    if (inPath) return inPath;
    const mayBe = await Promise.all(reviewers.map(({ tokens }) => tokens.mayHaveIssued(token)));
    const [issuer, rival] = reviewers.filter((_, index) => mayBe[index]);
    if (issuer && !rival) return issuer;
    throw new Problem(
      401,
      `This server has several clusters. Name the token’s own in the header ${CLUSTER_HEADER}.`,
    );
  }
}
