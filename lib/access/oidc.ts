import type { IncomingMessage } from 'node:http';
import * as openid from 'openid-client';
import { NoAnswer } from '@/lib/kube/connect/errors';
import { OAuthClient } from '@/lib/kube/connect/oauth-client';
import { webFetch } from '@/lib/kube/connect/web-fetch';
import { isProblem, messageOf, Problem } from '@/lib/model/errors/problem';
import type { Claimed } from './identity';
import { SealedCookie } from './sealed-cookie';

export const CALLBACK_PATH = '/auth/callback';

const ATTEMPT_LIFETIME = 10 * 60_000;
const MAX_ATTEMPTS = 5;
const MAX_LINK_LENGTH = 1500;
const TIMEOUT_SECONDS = 10;

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  scopes: string;
  usernameClaim: string;
  groupsClaim: string;
  publicUrl: string;
  sessionSecret: string;
  sessionTtl: number;
}

/** A sign-in that has been sent to the provider. Each tab has its own. */
interface PendingSignIn {
  state: string;
  nonce: string;
  verifier: string;
  next: string;
}

export interface Redirect {
  location: string;
  cookies: string[];
}

function reasonOf(error: unknown): string {
  if (error instanceof openid.AuthorizationResponseError || error instanceof openid.ResponseBodyError) {
    return error.error_description ?? error.error;
  }
  if (error instanceof openid.WWWAuthenticateChallengeError) {
    const { error: code, error_description: description } = error.cause[0]?.parameters ?? {};
    return description ?? code ?? 'the provider refuses the client or its token';
  }
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const isUntrusted = cause instanceof NoAnswer && cause.reason === 'tls';
  return `${messageOf(cause)}${isUntrusted ? ' Name its certificate authority in NODE_EXTRA_CA_CERTS.' : ''}`;
}

/** The authorization code flow with PKCE. All state is in cookies, and the provider's tokens are not kept. */
export class Oidc {
  private readonly session: SealedCookie<Claimed>;
  private readonly attempts: SealedCookie<PendingSignIn[]>;
  private discovered?: Promise<openid.Configuration>;

  constructor(private readonly settings: OidcSettings) {
    const secure = settings.publicUrl.startsWith('https:');
    this.session = new SealedCookie('ownerscope-session', settings.sessionSecret, secure);
    this.attempts = new SealedCookie('ownerscope-sign-in', settings.sessionSecret, secure);
  }

  authenticate(request: IncomingMessage): Promise<Claimed | undefined> {
    return this.session.read(request);
  }

  /** `next` is where to come back to. Anything that is not on this server leads to the first page. */
  async begin(request: IncomingMessage, next: string): Promise<Redirect> {
    const { publicUrl, scopes } = this.settings;
    const target = URL.parse(next, publicUrl);
    const attempt: PendingSignIn = {
      state: openid.randomState(),
      nonce: openid.randomNonce(),
      verifier: openid.randomPKCECodeVerifier(),
      next: target?.origin === publicUrl && next.length <= MAX_LINK_LENGTH ? target.href : publicUrl,
    };
    const location = openid.buildAuthorizationUrl(await this.provider(), {
      redirect_uri: publicUrl + CALLBACK_PATH,
      scope: scopes,
      state: attempt.state,
      nonce: attempt.nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
    });
    const open = [...((await this.attempts.read(request)) ?? []), attempt].slice(-MAX_ATTEMPTS);
    return { location: location.href, cookies: await this.attempts.write(request, open, ATTEMPT_LIFETIME) };
  }

  /** Nothing is stored unless `admit` accepts the user. */
  async finish(request: IncomingMessage, admit: (claimed: Claimed) => void): Promise<Redirect> {
    const { publicUrl, sessionTtl } = this.settings;
    const url = new URL(request.url ?? '', publicUrl);
    const open = (await this.attempts.read(request)) ?? [];
    const attempt = open.find(({ state }) => state === url.searchParams.get('state'));
    if (!attempt) throw new Problem(400, 'This sign-in has expired, or began in another browser.');
    const claims = await this.claimsFor(url, attempt).catch((cause: unknown) => {
      throw isProblem(cause) ? cause : new Problem(401, `Sign-in failed: ${reasonOf(cause)}`, { cause });
    });
    const claimed = { ...this.userIn(claims), expiresAt: Date.now() + sessionTtl };
    admit(claimed);
    const others = open.filter((other) => other !== attempt);
    return {
      location: attempt.next,
      cookies: [
        ...(await this.session.write(request, claimed, sessionTtl)),
        ...(others.length > 0
          ? await this.attempts.write(request, others, ATTEMPT_LIFETIME)
          : this.attempts.clear(request)),
      ],
    };
  }

  /** The `Set-Cookie` values that sign out. */
  end(request: IncomingMessage): string[] {
    return this.session.clear(request);
  }

  /** Some providers keep all but the subject out of the ID token, and give the rest as user info. */
  private async claimsFor(url: URL, attempt: PendingSignIn): Promise<Record<string, unknown>> {
    const provider = await this.provider();
    const tokens = await openid.authorizationCodeGrant(provider, url, {
      pkceCodeVerifier: attempt.verifier,
      expectedState: attempt.state,
      expectedNonce: attempt.nonce,
    });
    const claims = tokens.claims();
    if (!claims) throw new Error('the provider sent no ID token');
    const { usernameClaim, groupsClaim } = this.settings;
    const isComplete = usernameClaim in claims && groupsClaim in claims;
    if (isComplete || !provider.serverMetadata().userinfo_endpoint) return claims;
    return { ...(await openid.fetchUserInfo(provider, tokens.access_token, claims.sub)), ...claims };
  }

  private userIn(claims: Record<string, unknown>): Claimed {
    const { usernameClaim, groupsClaim } = this.settings;
    const user = claims[usernameClaim];
    if (typeof user !== 'string') {
      throw new Problem(
        403,
        `The provider sent no “${usernameClaim}” claim. Check --oidc-username-claim and --oidc-scopes.`,
      );
    }
    // The API server applies the same rule: anyone can claim an address that nobody has checked.
    if (usernameClaim === 'email' && (claims.email_verified ?? true) !== true) {
      throw new Problem(403, `The provider has not verified the address ${user}.`);
    }
    return { user, groups: [claims[groupsClaim]].flat().filter((group) => typeof group === 'string') };
  }

  /** Found at the first sign-in, so that a provider that is down does not stop those who are signed in. */
  private provider(): Promise<openid.Configuration> {
    this.discovered ??= this.discover().catch((cause: unknown) => {
      this.discovered = undefined;
      const message = `The sign-in provider at ${this.settings.issuer} cannot be used: ${reasonOf(cause)}`;
      throw new Problem(502, message, { cause });
    });
    return this.discovered;
  }

  private async discover(): Promise<openid.Configuration> {
    const { issuer, clientId, clientSecret } = this.settings;
    const fetch = webFetch();
    // The flag takes plain HTTP on loopback only. The library marks its switch deprecated just to make it stand out.
    const library: { allowInsecureRequests: (configuration: openid.Configuration) => void } = openid;
    const provider = await openid.discovery(new URL(issuer), clientId, undefined, openid.None(), {
      timeout: TIMEOUT_SECONDS,
      execute: issuer.startsWith('http:') ? [library.allowInsecureRequests] : [],
      [openid.customFetch]: fetch,
    });
    const client = new OAuthClient(fetch, clientId, clientSecret);
    const advertised = provider.serverMetadata().token_endpoint_auth_methods_supported;
    // The one POST of this flow is to the token endpoint.
    provider[openid.customFetch] = (url, request) =>
      request.method === 'POST' ? client.requestTokens(url, request, advertised) : fetch(url, request);
    return provider;
  }
}
