// Each built part holds a stamp of what it was built from. `npm start` reads these alone, and loads no bundler.
import { createHash } from 'node:crypto';
import { existsSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const OUTPUTS = { engine: 'dist/engine', pages: '.next', notices: 'dist/notices' };
export const ROOT = join(import.meta.dirname, '..');
const SHARED_INPUTS = ['package.json', 'package-lock.json', 'tsconfig.json', 'scripts/*.ts'];

export interface Inputs {
  sources: string[];
  patterns?: string[];
}

const stampOf = (output: string): string => join(ROOT, output, 'inputs.json');

function digestOf({ sources, patterns = [] }: Inputs): string {
  const hash = createHash('sha256');
  for (const path of [...sources, ...globSync([...SHARED_INPUTS, ...patterns], { cwd: ROOT })].sort()) {
    const file = join(ROOT, path);
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) hash.update(path).update(readFileSync(file));
  }
  return hash.digest('hex');
}

export function isCurrent(output: string): boolean {
  if (!existsSync(stampOf(output))) return false;
  const last = JSON.parse(readFileSync(stampOf(output), 'utf8')) as Inputs & { digest: string };
  return last.digest === digestOf(last);
}

/** A build that fails leaves no stamp. */
export async function stamped(output: string, build: () => Promise<Inputs>): Promise<void> {
  rmSync(stampOf(output), { force: true });
  const inputs = await build();
  writeFileSync(stampOf(output), JSON.stringify({ ...inputs, digest: digestOf(inputs) }));
}
