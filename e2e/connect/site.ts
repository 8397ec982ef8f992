import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ControlPlane } from '../cluster/control-plane';
import { certificate } from '../support/certificates';
import { Child, temporaryFolder } from '../support/child';
import { CLIENT, startProvider } from '../support/identity-provider';
import { freePort } from '../support/ports';
import { findProgram } from '../support/programs';
import { startHttpProxy, startSocksProxy } from '../support/proxies';

export const LOGIN = 'me:p@ss word';
export const PREFIX = '/k8s/clusters/c-1';

export type Site = Awaited<ReturnType<typeof startSite>>;

/** `kubectl proxy`, which acts as `viewer` for a request that brings no token of its own. */
async function startPlainProxy(cluster: ControlPlane, prefix: string) {
  const port = await freePort();
  const flags = [`--port=${port}`, `--api-prefix=${prefix}/`, '--accept-hosts=^127.0.0.1$,^cluster.invalid$'];
  const env = { HOME: cluster.dir, KUBECONFIG: cluster.writeKubeconfig({ user: 'viewer' }) };
  const child = new Child(await findProgram('kubectl'), ['proxy', ...flags], { env });
  await child.ready(async () => (await fetch(`http://127.0.0.1:${port}${prefix}/version`)).ok);
  return { port, stop: () => child.stop() };
}

/** One API server, and every way to it. Asked for by name, it shows a certificate from a company's intermediate CA. */
export async function startSite() {
  const folder = temporaryFolder('site');
  const root = certificate(folder.path, 'root');
  const intermediate = certificate(folder.path, 'intermediate', { by: root, isAuthority: true });
  const named = certificate(folder.path, 'named', {
    by: intermediate,
    hosts: 'DNS:localhost,DNS:cluster.invalid',
  });
  const service = certificate(folder.path, 'service', { by: root, hosts: 'DNS:localhost,IP:127.0.0.1' });
  const holder = certificate(folder.path, 'holder', { by: root });
  const chainFile = join(folder.path, 'chain.crt');
  writeFileSync(chainFile, named.cert + intermediate.cert);

  const provider = await startProvider(['https://unused.invalid'], {}, { tls: service });
  const cluster = await ControlPlane.start({
    apiServerFlags: [
      `--tls-sni-cert-key=${chainFile},${named.keyFile}:localhost,cluster.invalid`,
      `--client-ca-file=${root.certFile}`,
      `--oidc-issuer-url=${provider.issuer}`,
      `--oidc-client-id=${CLIENT.id}`,
      `--oidc-ca-file=${root.certFile}`,
    ],
  });
  await cluster.stopControllerManager();
  const proxies = {
    http: await startHttpProxy(),
    https: await startHttpProxy({ tls: service }),
    httpWithLogin: await startHttpProxy({ login: LOGIN }),
    socks: await startSocksProxy(),
    socksWithLogin: await startSocksProxy(LOGIN),
  };
  const [plain, prefixed] = [await startPlainProxy(cluster, ''), await startPlainProxy(cluster, PREFIX)];
  return {
    folder: folder.path,
    cluster,
    provider,
    proxies,
    ports: { api: cluster.ports.api, plain: plain.port, prefixed: prefixed.port },
    certificates: { root, intermediate, named, holder, stranger: certificate(folder.path, 'stranger') },
    async stop() {
      for (const part of [provider, plain, prefixed, ...Object.values(proxies), cluster]) await part.stop();
      folder.remove();
    },
  };
}
