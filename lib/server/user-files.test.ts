import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { readKubeconfigFile } from '@/lib/kube/connect/kubeconfig-file';
import { diagnosisSettingsOf } from './config-file';

const folder = mkdtempSync(join(tmpdir(), 'ownerscope-files-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(text: string, encoding: BufferEncoding) {
  const path = join(folder, 'file.yaml');
  writeFileSync(path, text, encoding);
  return path;
}

describe.each([
  ['a kubeconfig', 'current-context: prod\n', readKubeconfigFile],
  ['a --config file', 'ignore: []\n', (config) => diagnosisSettingsOf({ stuckAfter: 0, config })],
])('%s', (_, text, read) => {
  test('is read as PowerShell saves it', () => {
    expect(read(saved(`\ufeff${text}`, 'utf16le'))).toEqual(read(saved(text, 'utf8')));
  });

  test('in UTF-16 without a mark is refused by name', () => {
    expect(() => read(saved(text, 'utf16le'))).toThrow(/file\.yaml .*without a byte order mark/);
  });
});
