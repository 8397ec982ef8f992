import { expect, it } from 'vitest';
import { proxyFromEnvironment } from './proxy';

const env = {
  HTTPS_PROXY: 'proxy.invalid:3128',
  NO_PROXY: '.corp.invalid, 192.0.2.0/25,one.invalid:6443,bad/99',
};

it.each([
  ['https://api.cloud.invalid', true],
  ['https://notcorp.invalid', true],
  ['https://192.0.2.200', true],
  ['https://one.invalid', true],
  ['https://api.corp.invalid', false],
  ['https://192.0.2.1:6443', false],
  ['https://one.invalid:6443', false],
  ['https://127.0.0.1:6443', false],
])('%s goes through the proxy: %s', (server, isProxied) => {
  expect(proxyFromEnvironment(new URL(server), env)).toBe(
    isProxied ? 'http://proxy.invalid:3128' : undefined,
  );
});
