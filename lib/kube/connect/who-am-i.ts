import { X509Certificate } from 'node:crypto';
import type { KubeClient, KubeResponse } from './client';
import { statusMessage } from './errors';
import { fields, parseJson, text } from './json';

const TIMEOUT = 10_000;
/** Kubernetes has SelfSubjectReview at these from 1.28, 1.27 and 1.26. */
const VERSIONS = ['v1', 'v1beta1', 'v1alpha1'];

function review(client: KubeClient, version: string, resource: string, body: object): Promise<KubeResponse> {
  const path = `/apis/authentication.k8s.io/${version}/${resource}`;
  return client.request({ method: 'POST', path, body, timeout: TIMEOUT });
}

/** A refusal names its user too. */
function userIn(answer: KubeResponse): string | undefined {
  const { userInfo, user } = fields(answer.body, 'status');
  const [, quoted = ''] = (answer.status === 403 && /User (".*?") cannot /.exec(statusMessage(answer))) || [];
  return text(fields(userInfo ?? user).username) ?? text(parseJson(quoted));
}

/** In the API server's order: impersonation, a certificate, a token. */
async function userOfCredentials(client: KubeClient): Promise<string | undefined> {
  const { as, cert, token } = await client.credential();
  if (as) return as;
  if (cert) return text(new X509Certificate(cert).toLegacyObject().subject.CN);
  return token && userIn(await review(client, 'v1', 'tokenreviews', { spec: { token } }));
}

/** Who the API server takes this client for, also where it is too old to be asked. Rejects with `NoAnswer`. */
export async function whoAmI(client: KubeClient): Promise<string | undefined> {
  for (const version of VERSIONS) {
    const answer = await review(client, version, 'selfsubjectreviews', {});
    if (answer.status !== 404) return userIn(answer);
  }
  return userOfCredentials(client);
}
