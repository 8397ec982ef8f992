import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Authenticate, callerOf, type Claimed } from '@/lib/access/identity';
import { CALLBACK_PATH, Oidc, type Redirect } from '@/lib/access/oidc';
import { behindProxy } from '@/lib/access/proxy';
import { missingPrefix } from '@/lib/model/access/issuer-prefix';
import { SIGN_IN_PATH, SIGN_OUT_PATH } from '@/lib/model/api/session';
import { Problem } from '@/lib/model/errors/problem';
import type { Logger } from '@/lib/server/log';
import type { Settings } from '@/lib/server/settings';
import { sendNotice } from './notice';
import type { Visitor } from './visitor';

/** Any other page would go to the provider, which would sign them straight back in. */
const SIGNED_OUT_PATH = '/auth/signed-out';
const SIGNED_OUT = {
  status: 200,
  title: 'You are signed out',
  detail: 'You may still be signed in at your identity provider.',
  offersSignIn: true,
};

function oidcFrom(settings: Settings): Oidc | undefined {
  const { oidcIssuer: issuer, oidcClientId: clientId, publicUrl, sessionSecret } = settings;
  if (settings.auth !== 'oidc' || !issuer || !clientId || !publicUrl || !sessionSecret) return undefined;
  return new Oidc({
    issuer,
    clientId,
    clientSecret: settings.oidcClientSecret,
    scopes: settings.oidcScopes,
    usernameClaim: settings.oidcUsernameClaim,
    groupsClaim: settings.oidcGroupsClaim,
    publicUrl,
    sessionSecret,
    sessionTtl: settings.sessionTtl,
  });
}

function redirect(response: ServerResponse, { location, cookies }: Redirect): void {
  response.writeHead(303, { location, 'set-cookie': cookies, 'cache-control': 'no-store' }).end();
}

/** Who is asking, under whichever `--auth`, and the pages that sign them in and out. */
export class SignIn {
  private readonly oidc?: Oidc;
  private readonly authenticate: Authenticate;

  constructor(
    private readonly settings: Settings,
    private readonly log: Logger,
  ) {
    const oidc = (this.oidc = oidcFrom(settings));
    this.authenticate = oidc
      ? (request) => oidc.authenticate(request)
      : behindProxy(settings.trustedProxy ?? []);
  }

  /** Nothing, if they have yet to sign in. */
  async visitorOf(request: IncomingMessage): Promise<Visitor | undefined> {
    if (this.settings.auth === 'none') {
      return { caller: { admin: true }, client: request.socket.remoteAddress ?? '' };
    }
    const claimed = await this.authenticate(request);
    if (!claimed) return undefined;
    const caller = { ...callerOf(claimed, this.settings), missingPrefix: missingPrefix(this.settings) };
    return { caller, client: `user ${claimed.user}`, expiresAt: claimed.expiresAt };
  }

  /** Answers a request under `/auth/`. */
  async serve(request: IncomingMessage, response: ServerResponse, url: URL): Promise<void> {
    const { oidc, settings } = this;
    if (!oidc) throw new Problem(404, `Under --auth ${settings.auth}, Ownerscope signs nobody in or out.`);
    const page = `${request.method ?? ''} ${url.pathname}`;
    if (page === `GET ${SIGN_IN_PATH}`) {
      redirect(response, await oidc.begin(request, url.searchParams.get('next') ?? '/'));
    } else if (page === `GET ${CALLBACK_PATH}`) {
      redirect(response, await oidc.finish(request, (claimed) => this.admit(claimed)));
    } else if (page === `POST ${SIGN_OUT_PATH}`) {
      redirect(response, { location: SIGNED_OUT_PATH, cookies: oidc.end(request) });
    } else if (page === `GET ${SIGNED_OUT_PATH}`) {
      sendNotice(response, SIGNED_OUT);
    } else {
      throw new Problem(404, 'There is no such page.');
    }
  }

  /** The cookies belong to the public host, so the way there is absolute. */
  sendToSignIn(response: ServerResponse, url: URL): void {
    const next = encodeURIComponent(url.pathname + url.search);
    redirect(response, {
      location: `${this.settings.publicUrl ?? ''}${SIGN_IN_PATH}?next=${next}`,
      cookies: [],
    });
  }

  private admit(claimed: Claimed): void {
    const { identity } = callerOf(claimed, this.settings);
    this.log.info({ user: identity?.user }, `${claimed.user} signed in`);
  }
}
