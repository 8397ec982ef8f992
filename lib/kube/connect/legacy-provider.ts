import type { OutgoingHttpHeaders } from 'node:http';
import { KubeConfig } from '@kubernetes/client-node';
import { text } from './json';
import type { AuthProviderEntry } from './kubeconfig-file';

/** The token of an `auth-provider` that kubectl has dropped and client-node has kept: `gcp` or `azure`. */
export async function legacyToken(authProvider: AuthProviderEntry): Promise<string> {
  const kubeConfig = new KubeConfig();
  kubeConfig.loadFromClusterAndUser(
    { name: 'unused', server: 'https://unused.invalid', skipTLSVerify: false },
    { name: 'user', authProvider },
  );
  const headers: OutgoingHttpHeaders = {};
  await kubeConfig.applyToHTTPSOptions({ headers });
  const token = text(headers.Authorization)?.replace(/^Bearer /, '');
  if (!token) throw new Error(`The auth-provider "${authProvider.name}" is not known.`);
  return token;
}
