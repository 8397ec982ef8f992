import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Certificate {
  certFile: string;
  keyFile: string;
  cert: string;
  key: string;
}

/** Self-signed unless it is signed `by` another. `hosts` are as OpenSSL writes them: `DNS:localhost,IP:127.0.0.1`. */
export function certificate(
  folder: string,
  name: string,
  { by, hosts, isAuthority = !by }: { by?: Certificate; hosts?: string; isAuthority?: boolean } = {},
): Certificate {
  const [certFile, keyFile] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)];
  const flags = [
    ...['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', keyFile],
    ...['-subj', `/CN=${name}`, '-out', certFile],
    ...['-addext', `basicConstraints=critical,CA:${isAuthority ? 'TRUE' : 'FALSE'}`],
    ...(hosts ? ['-addext', `subjectAltName=${hosts}`] : []),
    ...(by ? ['-CA', by.certFile, '-CAkey', by.keyFile] : []),
  ];
  execFileSync('openssl', ['req', '-x509', ...flags], { stdio: 'pipe' });
  return { certFile, keyFile, cert: readFileSync(certFile, 'utf8'), key: readFileSync(keyFile, 'utf8') };
}
