import { findChromium } from './chromium';
import { findProgram } from './programs';

/** Installs what is missing once, before any test's clock runs. */
export default async function globalSetup(): Promise<void> {
  findChromium();
  for (const name of [
    'etcd',
    'kube-apiserver',
    'kube-controller-manager',
    'kubectl',
    'postgres',
    'helm',
    'oauth2-proxy',
  ] as const)
    await findProgram(name);
}
