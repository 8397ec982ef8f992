// Kubeconfigs as users have them, each with whom the API server must take kubectl and Ownerscope for.
import { readFileSync } from 'node:fs';
import { UnsecuredJWT } from 'jose';
import { stringify } from 'yaml';
import { CLIENT } from '../support/identity-provider';
import { LOGIN, PREFIX, type Site } from './site';

/** The files are relative to an empty home. `config` is the kubeconfig. */
export interface Setup {
  /** Laid over a cluster entry that works. */
  cluster?: object;
  /** `viewer`'s token, unless it is given. */
  user?: object;
  /** Changes the kubeconfig's YAML. */
  text?(yaml: string): string | Buffer;
  files?: Record<string, string>;
  env?: Record<string, string>;
}

/** The user's name, or what Ownerscope says where both must fail. */
type Case = [title: string, expected: string | RegExp, setup: (site: Site) => Setup | Promise<Setup>];

const V1 = 'client.authentication.k8s.io/v1';
const NO_CA = { 'certificate-authority': undefined };
const ESCAPED_LOGIN = LOGIN.split(':').map(encodeURIComponent).join(':');
export const EXPIRED = new UnsecuredJWT({}).setExpirationTime(1).encode();

const byName = ({ ports }: Site, host = 'localhost') => ({
  ...NO_CA,
  server: `https://${host}:${ports.api}`,
});
const hidden = (site: Site) => ({
  ...byName(site, 'cluster.invalid'),
  'certificate-authority': site.certificates.root.certFile,
});
const holder = ({ certificates: { holder } }: Site) => ({
  'client-certificate': holder.certFile,
  'client-key': holder.keyFile,
});
const tokens = (site: Site) => site.cluster.tokens;

export function credential(status: object, apiVersion = V1): string {
  return JSON.stringify({ apiVersion, kind: 'ExecCredential', status });
}

export function shell(script: string, more: object = {}) {
  return { exec: { apiVersion: V1, interactiveMode: 'Never', command: 'sh', args: ['-c', script], ...more } };
}

const pluginFor = (site: Site, more?: object) =>
  shell(`echo '${credential({ token: tokens(site).admin })}'`, more);

export async function oidcUser({ provider, certificates }: Site, more: object = {}) {
  const config = {
    'idp-issuer-url': provider.issuer,
    'idp-certificate-authority': certificates.root.certFile,
    'client-id': CLIENT.id,
    'client-secret': CLIENT.secret,
    'id-token': EXPIRED,
    'refresh-token': await provider.refreshToken('ada'),
    ...more,
  };
  return { 'auth-provider': { name: 'oidc', config } };
}

export function kubeconfigOf({ cluster }: Site, setup: Setup) {
  return {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'here',
    contexts: [{ name: 'here', context: { cluster: 'there', user: 'me' } }],
    clusters: [
      {
        name: 'there',
        cluster: { server: cluster.url, 'certificate-authority': cluster.caFile, ...setup.cluster },
      },
    ],
    users: [{ name: 'me', user: setup.user ?? { token: cluster.tokens.viewer } }],
  };
}

const trust: Case[] = [
  [
    'a root CA',
    'viewer',
    (s) => ({ cluster: { ...byName(s), 'certificate-authority-data': btoa(s.certificates.root.cert) } }),
  ],
  [
    'an intermediate CA alone',
    'viewer',
    (s) => ({ cluster: { ...byName(s), 'certificate-authority': s.certificates.intermediate.certFile } }),
  ],
  [
    'the server’s own certificate as the CA',
    'viewer',
    (s) => ({ cluster: { ...byName(s), 'certificate-authority': s.certificates.named.certFile } }),
  ],
  [
    'a CA in SSL_CERT_FILE',
    'viewer',
    (s) => ({ cluster: byName(s), env: { SSL_CERT_FILE: s.certificates.root.certFile } }),
  ],
  [
    'a CA in SSL_CERT_DIR',
    'viewer',
    (s) => ({
      cluster: byName(s),
      files: { 'cas/company.pem': s.certificates.root.cert },
      env: { SSL_CERT_DIR: 'cas' },
    }),
  ],
  [
    'a CA in the second folder of SSL_CERT_DIR',
    'viewer',
    (s) => ({
      cluster: byName(s),
      files: { 'cas/company.pem': s.certificates.root.cert },
      env: { SSL_CERT_DIR: 'absent:cas' },
    }),
  ],
  [
    'a bundle with text between its CAs, in wrapped base64',
    'viewer',
    (s) => {
      const bundle = `# Old\n${s.certificates.stranger.cert}subject=CN = root\n${s.certificates.root.cert}`;
      return {
        cluster: { ...byName(s), 'certificate-authority-data': btoa(bundle).replaceAll(/.{76}/g, '$&\n') },
      };
    },
  ],
  [
    'a CA file that is missing',
    /absent\.crt/,
    () => ({ cluster: { 'certificate-authority': 'absent.crt' } }),
  ],
  ['a CA that nobody trusts', /certificate/, (s) => ({ cluster: byName(s) })],
  [
    'the wrong CA, though the system has the right one',
    /certificate/,
    (s) => ({
      cluster: { ...byName(s), 'certificate-authority': s.certificates.stranger.certFile },
      env: { SSL_CERT_FILE: s.certificates.root.certFile },
    }),
  ],
  [
    'a CA that is no certificate, though the system has the right one',
    /certificate/,
    (s) => ({
      cluster: { ...byName(s), 'certificate-authority-data': btoa('nothing') },
      env: { SSL_CERT_FILE: s.certificates.root.certFile },
    }),
  ],
  [
    'tls-server-name',
    'viewer',
    (s) => ({
      cluster: {
        'tls-server-name': 'cluster.invalid',
        'certificate-authority': s.certificates.root.certFile,
      },
    }),
  ],
  [
    'an address as tls-server-name',
    'viewer',
    (s) => ({ cluster: { server: byName(s).server, 'tls-server-name': '127.0.0.1' } }),
  ],
  ['the wrong tls-server-name', /altnames/, () => ({ cluster: { 'tls-server-name': 'other.invalid' } })],
  ['no checking', 'viewer', () => ({ cluster: { ...NO_CA, 'insecure-skip-tls-verify': true } })],
  [
    'a CA and no checking',
    /both certificate-authority and insecure/,
    () => ({ cluster: { 'insecure-skip-tls-verify': true } }),
  ],
  [
    'two CAs',
    /both certificate-authority and/,
    (s) => ({ cluster: { 'certificate-authority-data': readFileSync(s.cluster.caFile, 'base64') } }),
  ],
];

const routes: Case[] = [
  [
    'SOCKS, to an address',
    'viewer',
    (s) => ({ cluster: { 'proxy-url': `socks5://${s.proxies.socks.address}` } }),
  ],
  [
    'SOCKS, to a name that only the proxy knows',
    'viewer',
    (s) => ({ cluster: { ...hidden(s), 'proxy-url': `socks5://${s.proxies.socks.address}` } }),
  ],
  [
    'SOCKS with a password',
    'viewer',
    (s) => ({
      cluster: { ...hidden(s), 'proxy-url': `socks5://${ESCAPED_LOGIN}@${s.proxies.socksWithLogin.address}` },
    }),
  ],
  [
    'SOCKS, to a name that the certificate lacks',
    /other.invalid.*altnames/,
    (s) => ({
      cluster: {
        server: byName(s, 'other.invalid').server,
        'proxy-url': `socks5://${s.proxies.socks.address}`,
      },
    }),
  ],
  [
    'SOCKS in HTTPS_PROXY',
    'viewer',
    (s) => ({ cluster: hidden(s), env: { HTTPS_PROXY: `socks5://${s.proxies.socks.address}` } }),
  ],
  [
    'an HTTP proxy, with a client certificate',
    'holder',
    (s) => ({ cluster: { 'proxy-url': `http://${s.proxies.http.address}` }, user: holder(s) }),
  ],
  [
    'an HTTP proxy with a password',
    'viewer',
    (s) => ({
      cluster: { ...hidden(s), 'proxy-url': `http://${ESCAPED_LOGIN}@${s.proxies.httpWithLogin.address}` },
    }),
  ],
  [
    'an HTTP proxy without its password',
    /proxy refused.*407/,
    (s) => ({ cluster: { 'proxy-url': `http://${s.proxies.httpWithLogin.address}` } }),
  ],
  [
    'an HTTPS proxy under the cluster’s CA',
    'viewer',
    (s) => ({ cluster: { ...hidden(s), 'proxy-url': `https://${s.proxies.https.address}` } }),
  ],
  [
    'an HTTPS proxy that nobody trusts',
    /certificate/,
    (s) => ({ cluster: { 'proxy-url': `https://${s.proxies.https.address}` } }),
  ],
  [
    'a proxy-url of another scheme',
    /proxy-url/,
    (s) => ({ cluster: { 'proxy-url': `ftp://${s.proxies.http.address}` } }),
  ],
  [
    'https_proxy beside an empty HTTPS_PROXY',
    'viewer',
    (s) => ({ cluster: hidden(s), env: { HTTPS_PROXY: '', https_proxy: s.proxies.http.address } }),
  ],
  [
    'NO_PROXY for subdomains alone',
    'viewer',
    (s) => ({
      cluster: hidden(s),
      env: { HTTPS_PROXY: s.proxies.http.address, NO_PROXY: '.cluster.invalid' },
    }),
  ],
  [
    'plain HTTP, which is sent no token',
    'viewer',
    (s) => ({ cluster: { server: `http://127.0.0.1:${s.ports.plain}` }, user: { token: tokens(s).admin } }),
  ],
  [
    'plain HTTP, for which no plugin is run',
    'viewer',
    (s) => ({ cluster: { server: `http://127.0.0.1:${s.ports.plain}` }, user: shell('exit 1') }),
  ],
  [
    'plain HTTP through HTTP_PROXY',
    'viewer',
    (s) => ({
      cluster: { server: `http://cluster.invalid:${s.ports.plain}` },
      env: { HTTP_PROXY: s.proxies.http.address },
    }),
  ],
  [
    'a server without a scheme',
    'viewer',
    (s) => ({ cluster: { ...NO_CA, server: `127.0.0.1:${s.ports.plain}` } }),
  ],
  [
    'a server under a path',
    'viewer',
    (s) => ({ cluster: { server: `http://127.0.0.1:${s.ports.prefixed}${PREFIX}/` } }),
  ],
];

const users: Case[] = [
  ['a token that is refused', /401/, () => ({ user: { token: 'revoked' } })],
  [
    'a token file beside a token',
    'tenant',
    (s) => ({
      user: { token: tokens(s).viewer, tokenFile: 'token' },
      files: { token: `${tokens(s).tenant}\n` },
    }),
  ],
  [
    'a missing token file beside a token',
    'viewer',
    (s) => ({ user: { token: tokens(s).viewer, tokenFile: 'absent' } }),
  ],
  [
    'a certificate and its key in one file',
    'holder',
    ({ certificates: { holder } }) => ({
      user: { 'client-certificate': 'both.pem', 'client-key': 'both.pem' },
      files: { 'both.pem': holder.key + holder.cert },
    }),
  ],
  ['a certificate and a token', 'holder', (s) => ({ user: { ...holder(s), token: tokens(s).admin } })],
  [
    'a certificate without its key',
    /without its key/,
    (s) => ({ user: { ...holder(s), 'client-key': undefined, token: tokens(s).admin } }),
  ],
  [
    'a certificate with the wrong key',
    /cannot be used/,
    (s) => ({ user: { ...holder(s), 'client-key': s.certificates.stranger.keyFile } }),
  ],
  [
    'a token and a password',
    /both token and username/,
    (s) => ({ user: { token: tokens(s).admin, username: 'a', password: 'b' } }),
  ],
  [
    'impersonation in full',
    'zoë',
    (s) => ({
      user: {
        token: tokens(s).admin,
        as: 'zoë',
        'as-uid': '7',
        'as-groups': ['a', 'b'],
        'as-user-extra': { 'example.com/Scope (100%)': ['x', 'é'] },
      },
    }),
  ],
  [
    'a service account by impersonation',
    'system:serviceaccount:a:b',
    (s) => ({ user: { token: tokens(s).admin, as: 'system:serviceaccount:a:b' } }),
  ],
  [
    'as-groups without a user',
    /without the user/,
    (s) => ({ user: { token: tokens(s).admin, 'as-groups': ['a'] } }),
  ],
];

const plugins: Case[] = [
  ['a plugin', 'admin', (s) => ({ user: pluginFor(s) })],
  ['a token and a plugin', 'viewer', (s) => ({ user: { ...pluginFor(s), token: tokens(s).viewer } })],
  [
    'a token file and a plugin',
    'viewer',
    (s) => ({ user: { ...pluginFor(s), tokenFile: 'token' }, files: { token: tokens(s).viewer } }),
  ],
  [
    'a certificate and a plugin that would fail',
    'holder',
    (s) => ({ user: { ...shell('exit 1'), ...holder(s) } }),
  ],
  ['a password and a plugin', /403/, (s) => ({ user: { ...pluginFor(s), username: 'a', password: 'b' } })],
  ['an empty token and a plugin', 'admin', (s) => ({ user: { ...pluginFor(s), token: '' } })],
  [
    'a plugin that gives a certificate',
    'holder',
    ({ certificates: { holder } }) => ({
      user: shell('cat answer'),
      files: { answer: credential({ clientCertificateData: holder.cert, clientKeyData: holder.key }) },
    }),
  ],
  [
    'a plugin that prints YAML',
    'tenant',
    (s) => ({
      user: shell('cat answer'),
      files: { answer: stringify(JSON.parse(credential({ token: tokens(s).tenant }))) },
    }),
  ],
  [
    'a plugin beside the kubeconfig',
    'tenant',
    (s) => ({
      user: shell('', { command: './bin/sign-in', args: null }),
      files: { 'bin/sign-in': `#!/bin/sh\necho '${credential({ token: tokens(s).tenant })}'` },
    }),
  ],
  [
    'a plugin with a PATH of its own',
    'admin',
    (s) => ({ user: pluginFor(s, { env: [{ name: 'PATH', value: '/nowhere' }] }) }),
  ],
  [
    'a plugin’s variable without a value',
    'tenant',
    (s) => ({
      user: shell(`test -z "$A" && echo '${credential({ token: tokens(s).tenant })}'`, {
        env: [{ name: 'A' }],
      }),
    }),
  ],
  [
    'a plugin that needs a terminal',
    /not a terminal/,
    (s) => ({ user: pluginFor(s, { interactiveMode: 'Always' }) }),
  ],
  [
    'a v1beta1 plugin, as EKS writes it, whose token has expired on arrival',
    'tenant',
    (s) => {
      const apiVersion = `${V1}beta1`;
      const answer = credential(
        { token: tokens(s).tenant, expirationTimestamp: '2001-01-01T00:00:00Z' },
        apiVersion,
      );
      return { user: shell(`echo '${answer}'`, { apiVersion, interactiveMode: undefined, env: null }) };
    },
  ],
  ['a plugin that prints a prompt', /printed no token/, () => ({ user: shell('echo "Code: [*x"') })],
  ['a plugin that fails', /failed: expired$/m, () => ({ user: shell('echo expired >&2; exit 1') })],
  [
    'a plugin that is not installed',
    /not installed/,
    () => ({ user: shell('', { command: 'no-such-plugin' }) }),
  ],
];

const providers: Case[] = [
  ['an expired id-token', '#ada', async (s) => ({ user: await oidcUser(s) })],
  [
    'no id-token yet, and the issuer’s CA in the system',
    '#ada',
    async (s) => ({
      user: await oidcUser(s, { 'id-token': undefined, 'idp-certificate-authority': undefined }),
      env: { SSL_CERT_FILE: s.certificates.root.certFile },
    }),
  ],
  [
    'the issuer’s CA as data, and a slash after the issuer',
    '#ada',
    async (s) => ({
      user: await oidcUser(s, {
        'idp-issuer-url': `${s.provider.issuer}/`,
        'idp-certificate-authority': undefined,
        'idp-certificate-authority-data': btoa(s.certificates.root.cert),
      }),
    }),
  ],
  [
    'an issuer that nobody trusts',
    /cannot be refreshed.*certificate/,
    async (s) => ({ user: await oidcUser(s, { 'idp-certificate-authority': undefined }) }),
  ],
  [
    'a spent refresh token',
    /cannot be refreshed.*grant/,
    async (s) => ({ user: await oidcUser(s, { 'refresh-token': 'spent' }) }),
  ],
  [
    'the wrong client secret',
    /cannot be refreshed.*client/,
    async (s) => ({ user: await oidcUser(s, { 'client-secret': 'wrong' }) }),
  ],
  [
    'a token and a provider',
    'viewer',
    async (s) => ({ user: { ...(await oidcUser(s)), token: tokens(s).viewer } }),
  ],
  [
    'a plugin and a provider',
    /both exec and auth-provider/,
    async (s) => ({ user: { ...(await oidcUser(s)), ...pluginFor(s) } }),
  ],
  [
    'a provider that does not exist',
    /"other" is not known/,
    () => ({ user: { 'auth-provider': { name: 'other' } } }),
  ],
];

const files: Case[] = [
  ['yes for true', 'viewer', () => ({ cluster: { ...NO_CA, 'insecure-skip-tls-verify': 'yes' } })],
  ['Off for false', /certificate/, () => ({ cluster: { ...NO_CA, 'insecure-skip-tls-verify': 'Off' } })],
  [
    'empty fields',
    'viewer',
    (s) => ({
      cluster: { 'certificate-authority-data': '', 'proxy-url': '', 'tls-server-name': '', extensions: null },
      user: {
        token: tokens(s).viewer,
        tokenFile: '',
        'client-certificate': '',
        as: '',
        'as-user-extra': null,
      },
    }),
  ],
  ['lines that end in CR alone', 'viewer', () => ({ text: (yaml) => yaml.replaceAll('\n', '\r') })],
  [
    'an anchor and a merge key',
    'tenant',
    (s) => ({
      text: (yaml) =>
        yaml.replace(
          /^users:[^]*/m,
          `users:\n- { name: base, user: &base { token: ${tokens(s).tenant} } }\n- { name: me, user: { <<: *base } }\n`,
        ),
    }),
  ],
  ['a second document', 'viewer', () => ({ text: (yaml) => `---\n${yaml}---\ncurrent-context: other\n` })],
  [
    'UTF-16, as PowerShell writes it',
    'viewer',
    () => ({ text: (yaml) => Buffer.from(`\uFEFF${yaml.replaceAll('\n', '\r\n')}`, 'utf16le') }),
  ],
  [
    'JSON with tabs and a byte order mark',
    'viewer',
    (s) => ({ text: () => `\uFEFF${JSON.stringify(kubeconfigOf(s, {}), null, '\t')}` }),
  ],
  [
    'another user that is broken',
    'viewer',
    () => ({ text: (yaml) => `${yaml}  - name: other\n    user: { exec: {} }\n` }),
  ],
  [
    'a user that is defined twice',
    /defined twice/,
    (s) => ({ text: (yaml) => `${yaml}  - name: me\n    user: { token: ${tokens(s).admin} }\n` }),
  ],
  [
    'a user that is not defined',
    /not defined/,
    () => ({ text: (yaml) => yaml.replace('user: me', 'user: absent') }),
  ],
  [
    'several files, of which the first wins',
    'tenant',
    (s) => ({
      files: {
        'other/first': 'users: [{ name: me, user: { tokenFile: token } }]',
        'other/token': tokens(s).tenant,
      },
      env: { KUBECONFIG: 'absent::other/first:config' },
    }),
  ],
];

export const CASES = { trust, routes, users, plugins, providers, files };
