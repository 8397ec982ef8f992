import { decodeJwt } from 'jose';
import { lruOf } from '@/lib/model/lru';
import { messageOf } from '@/lib/model/errors/problem';
import { fields, type Json, parseJson, text } from './json';
import { OAuthClient } from './oauth-client';
import { pemOf } from './pem';
import { webFetch } from './web-fetch';

const EXPIRY_MARGIN = 10_000;

type ProviderConfig = Readonly<Record<string, string | undefined>>;

export interface OidcTokens {
  'id-token': string;
  'refresh-token': string;
}

/** By the config that they descend from. A provider may revoke them all if two contexts spend one refresh token. */
const latest = lruOf<Promise<ProviderConfig>>(1000);

/** In milliseconds since the epoch. What cannot be read has expired. */
function expiryOf(idToken = ''): number {
  try {
    return (decodeJwt(idToken).exp ?? 0) * 1000;
  } catch {
    return 0;
  }
}

async function answerOf(pending: Promise<Response>): Promise<Json> {
  const response = await pending;
  const answer = fields(parseJson(await response.text()));
  if (response.ok) return answer;
  const why = text(answer.error_description) ?? text(answer.error) ?? `HTTP ${response.status}`;
  throw new Error(`Its provider answered: ${why}.`);
}

async function refresh(config: ProviderConfig): Promise<OidcTokens> {
  const { 'idp-issuer-url': issuer, 'client-id': clientId, 'refresh-token': refreshToken } = config;
  if (!issuer || !clientId || !refreshToken)
    throw new Error('That takes idp-issuer-url, client-id and refresh-token.');
  const fetch = webFetch(
    pemOf(config['idp-certificate-authority-data'], config['idp-certificate-authority']),
  );
  const metadata = await answerOf(fetch(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`));
  const endpoint = text(metadata.token_endpoint);
  if (!endpoint) throw new Error('Its provider names no token endpoint.');
  const body = new URLSearchParams({ grant_type: 'refresh_token', refresh_token: refreshToken });
  const client = new OAuthClient(fetch, clientId, config['client-secret']);
  const answer = await answerOf(client.requestTokens(endpoint, { body }));
  const idToken = text(answer.id_token);
  if (!idToken) throw new Error('Its provider sent none. The sign-in needs the scope "openid".');
  return { 'id-token': idToken, 'refresh-token': text(answer.refresh_token) ?? refreshToken };
}

/** Follows client-go's `auth-provider: oidc`. The API server checks the token, so it is not checked here. */
export async function oidcCredential(
  config: ProviderConfig,
  save: (tokens: OidcTokens) => Promise<void>,
): Promise<{ token?: string; renewAt: number }> {
  const key = JSON.stringify(Object.entries(config).sort());
  const known = latest.get(key) ?? Promise.resolve(config);
  const current = known.then(async (last) => {
    if (expiryOf(last['id-token']) - EXPIRY_MARGIN > Date.now()) return last;
    const tokens = await refresh(last).catch((cause: unknown) => {
      throw new Error(`The kubeconfig's id-token cannot be refreshed. ${messageOf(cause)}`, { cause });
    });
    await save(tokens);
    return { ...last, ...tokens };
  });
  latest.set(
    key,
    current.catch(() => known),
  );
  const token = (await current)['id-token'];
  return { token, renewAt: expiryOf(token) - EXPIRY_MARGIN };
}
