import { afterEach, expect, test, vi } from 'vitest';
import { SealedCookie } from './sealed-cookie';

const SECRET = 'a'.repeat(32);
const cookie = new SealedCookie<object>('session', SECRET, true);
const carrying = (headers: string[]) => ({
  headers: { cookie: headers.map((header) => header.split(';')[0]).join('; ') },
});

afterEach(() => vi.useRealTimers());

test('many groups are split over cookies that a browser keeps, and a shorter list clears the rest', async () => {
  const content = { groups: Array.from({ length: 200 }, (_, index) => `engineering-platform-team-${index}`) };
  const headers = await cookie.write(carrying([]), content, 60_000);
  expect(headers).toHaveLength(3);
  for (const header of headers) {
    expect(header.length).toBeLessThan(4096);
    expect(header).toMatch(/^__Host-session\.\d=.*; HttpOnly; SameSite=Lax; Secure$/);
  }
  expect(await cookie.read(carrying(headers))).toEqual(content);
  const next = await cookie.write(carrying(headers), {}, 60_000);
  expect(next.map((header) => header.includes('Max-Age=0'))).toEqual([false, true, true]);
});

test('it is worthless with another secret, under another name, or past its end', async () => {
  const headers = await cookie.write(carrying([]), { user: 'tenant' }, 60_000);
  expect(await new SealedCookie('session', 'b'.repeat(32), true).read(carrying(headers))).toBeUndefined();
  const renamed = headers.map((header) => header.replace('session', 'other'));
  expect(await new SealedCookie('other', SECRET, true).read(carrying(renamed))).toBeUndefined();
  vi.setSystemTime(Date.now() + 61_000);
  expect(await cookie.read(carrying(headers))).toBeUndefined();
});
