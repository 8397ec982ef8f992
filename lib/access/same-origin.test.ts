import { expect, test } from 'vitest';
import { checkHost, checkOrigin } from './same-origin';

const LOCAL = { host: '127.0.0.1' };
const SHARED = { host: '0.0.0.0', publicUrl: 'https://scope.example.com', allowedHost: ['scope.internal'] };

function passes(check: () => void) {
  try {
    check();
    return true;
  } catch {
    return false;
  }
}

test.each([
  ['localhost:8080', true, true],
  ['[::1]:3000', true, true],
  ['127.0.0.1', true, true],
  ['192.0.2.7:3000', false, true],
  ['Scope.Example.com', false, true],
  ['scope.internal:80', false, true],
  ['localhost.example.net', false, false],
  ['127.0.0.1.example.net', false, false],
  ['example.net@localhost', false, false],
  [undefined, false, false],
])('the host %s: on loopback %s, on a shared server %s', (host, local, shared) => {
  const verdicts = [LOCAL, SHARED].map((site) => passes(() => checkHost({ headers: { host } }, site)));
  expect(verdicts).toEqual([local, shared]);
});

test.each([
  ['POST', {}, true],
  ['POST', { origin: 'http://localhost:3000', 'sec-fetch-site': 'same-origin' }, true],
  ['POST', { origin: 'https://scope.example.com' }, true],
  ['POST', { origin: 'http://localhost:3001' }, false],
  ['POST', { origin: 'null' }, false],
  ['POST', { 'sec-fetch-site': 'same-site', 'sec-fetch-mode': 'navigate' }, false],
  ['GET', { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'navigate' }, true],
  ['GET', { 'sec-fetch-site': 'cross-site', 'sec-fetch-mode': 'no-cors' }, false],
])('%s with %j passes: %s', (method, headers, expected) => {
  const request = { method, headers: { host: 'localhost:3000', ...headers } };
  expect(passes(() => checkOrigin(request, SHARED))).toBe(expected);
});
