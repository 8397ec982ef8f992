import { expect, it } from 'vitest';
import { proxyFromEnvironment } from './proxy';

const env = {
  HTTPS_PROXY: 'proxy.invalid:3128',
  NO_PROXY: '.corp.invalid, 192.0.2.0/25,one.invalid:6443,bad/99,[2001:db8::1]:443,2001:db8::2,200',
};

it.each([
  ['https://api.cloud.invalid', true],
  ['https://notcorp.invalid', true],
  ['https://192.0.2.200', true],
  ['https://one.invalid', true],
  ['https://corp.invalid', true],
  ['https://[2001:db8::1]:6443', true],
  ['https://[2001:db8::1]', false],
  ['https://[2001:db8::2]', false],
  ['https://sub.one.invalid:6443', false],
  ['https://api.corp.invalid', false],
  ['https://192.0.2.1:6443', false],
  ['https://one.invalid:6443', false],
  ['https://127.0.0.1:6443', false],
])('%s goes through the proxy: %s', (server, isProxied) => {
  expect(proxyFromEnvironment(new URL(server), env)).toBe(
    isProxied ? 'http://proxy.invalid:3128' : undefined,
  );
});

it('an empty variable does not hide its twin in lower case', () => {
  const twins = { HTTPS_PROXY: '', https_proxy: 'proxy.invalid', NO_PROXY: '', no_proxy: 'near.invalid' };
  expect(proxyFromEnvironment(new URL('https://far.invalid'), twins)).toBe('http://proxy.invalid');
  expect(proxyFromEnvironment(new URL('https://near.invalid'), twins)).toBeUndefined();
});
