import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import type { Certificate } from './certificates';
import { freePort } from './ports';

export const CLIENT = { id: 'ownerscope', secret: 'a secret+with/odd-characters_.' };

/** The provider's own development pages would fetch a font from the internet. */
const FORM =
  '<form method="post"><label>Account <input name="account"></label><button>Continue</button></form>';
const SCOPE = 'openid email profile';

interface ProviderOptions {
  tls?: Pick<Certificate, 'cert' | 'key'>;
  /** Another than the dashboard's, so that coming back is a cross-site navigation as it is in life. */
  host?: string;
}

/** A real OpenID provider on loopback that demands PKCE. It signs in whichever account is typed. */
export async function startProvider(
  callbacks: string[],
  accounts: Record<string, object>,
  { tls, host = 'localhost' }: ProviderOptions = {},
) {
  const port = await freePort();
  const issuer = `${tls ? 'https' : 'http'}://${host}:${port}`;
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.id,
        client_secret: CLIENT.secret,
        redirect_uris: callbacks,
        grant_types: ['authorization_code', 'refresh_token'],
      },
    ],
    jwks: { keys: [key] },
    cookies: { keys: ['for this test only'] },
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'], profile: ['groups'] },
    features: { devInteractions: { enabled: false } },
    // To use a refresh token twice then ends the whole grant.
    rotateRefreshToken: true,
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, RefreshToken: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  });
  const grantFor = (accountId: string) => {
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope(SCOPE);
    return grant.save();
  };
  const protocol = provider.callback();
  const listener: RequestListener = async (request, response) => {
    if (request.url === '/token') {
      const method = request.headers.authorization ? 'basic' : 'post';
      handle.secretsSent.push(method);
      if (method === handle.refuses)
        return response
          .writeHead(401, { 'content-type': 'application/json' })
          .end('{"error":"invalid_client"}');
    }
    if (!request.url!.startsWith('/interaction/')) return protocol(request, response);
    if (request.method === 'GET') return response.writeHead(200, { 'content-type': 'text/html' }).end(FORM);
    const accountId = new URLSearchParams(await text(request)).get('account')!;
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grantFor(accountId) },
    });
  };
  const server = tls ? createHttpsServer({ cert: tls.cert, key: tls.key }, listener) : createServer(listener);
  const handle = {
    issuer,
    /** A way of sending the client's secret that it advertises and turns down all the same. */
    refuses: undefined as 'basic' | 'post' | undefined,
    secretsSent: [] as string[],
    /** As an earlier sign-in would have left in a kubeconfig. */
    async refreshToken(accountId: string) {
      const client = (await provider.Client.find(CLIENT.id))!;
      const grantId = await grantFor(accountId);
      return new provider.RefreshToken({
        accountId,
        client,
        grantId,
        scope: SCOPE,
        gty: 'authorization_code',
      }).save();
    },
    stop: () => server.close().closeAllConnections(),
  };
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return handle;
}
