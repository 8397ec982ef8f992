import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { freePort } from '../support/ports';

export const CLIENT = { id: 'ownerscope', secret: 'a secret+with/odd characters' };

/** The provider's own development pages would fetch a font from the internet. */
const FORM =
  '<form method="post"><label>Account <input name="account"></label><button>Continue</button></form>';

/** A real OpenID provider on loopback that demands PKCE. It signs in whichever account is typed. */
export async function startProvider(publicUrl: string, accounts: Record<string, object>) {
  const port = await freePort();
  // Another host name than the dashboard's, so that coming back is a cross-site navigation as it is in life.
  const issuer = `http://localhost:${port}`;
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const provider = new Provider(issuer, {
    clients: [
      { client_id: CLIENT.id, client_secret: CLIENT.secret, redirect_uris: [`${publicUrl}/auth/callback`] },
    ],
    jwks: { keys: [key] },
    cookies: { keys: ['for this test only'] },
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'], profile: ['groups'] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  });
  const protocol = provider.callback();
  const server = createServer(async (request, response) => {
    if (!request.url!.startsWith('/interaction/')) return protocol(request, response);
    if (request.method === 'GET') return response.writeHead(200, { 'content-type': 'text/html' }).end(FORM);
    const accountId = new URLSearchParams(await text(request)).get('account')!;
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope('openid email profile');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { issuer, stop: () => server.close().closeAllConnections() };
}
