import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { AuditFile } from './audit-file';

const eventOf = (name: string) =>
  JSON.stringify({
    auditID: name,
    stage: 'ResponseComplete',
    verb: 'delete',
    user: { username: 'alice' },
    objectRef: { resource: 'configmaps', namespace: 'shop', name },
    responseStatus: { code: 200 },
    requestReceivedTimestamp: '2026-03-01T10:00:00.000000Z',
  });

test('lines that are not events are passed over with one warning, and the others are read', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'ownerscope-audit-'));
  const path = join(folder, 'audit.log');
  const lines = [`\uFEFF${eventOf('a')}`, '', eventOf('cut').slice(0, -9), 'I0301 started', eventOf('b'), ''];
  writeFileSync(path, lines.join('\r\n'));
  const [names, warnings]: [string[], string[]] = [[], []];
  const file = new AuditFile(
    path,
    (requests) => Promise.resolve(void names.push(...requests.map(({ name }) => name))),
    (warning) => warnings.push(warning),
  );
  onTestFinished(() => {
    file.stop();
    rmSync(folder, { recursive: true });
  });
  file.start();
  await expect.poll(() => names, { timeout: 30_000 }).toEqual(['a', 'b']);
  expect(warnings).toEqual([expect.stringContaining('Line 3 of --audit-log')]);
});
