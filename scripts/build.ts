// Builds dist/engine (the command line and the server) and dist/screen (Next), each only if its inputs changed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, globSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Metafile } from 'esbuild';

interface Part {
  name: string;
  /** Inputs that no import leads to, or whose mere arrival matters. */
  patterns: string[];
  /** Returns the source files that it imported. */
  make(output: string): Promise<string[]>;
}

const SHARED_INPUTS = ['package.json', 'package-lock.json', 'tsconfig.json', 'scripts/build.ts'];

function sourcesOf({ inputs }: Metafile): string[] {
  return Object.keys(inputs).filter((path) => !path.includes('node_modules'));
}

const engine: Part = {
  name: 'engine',
  patterns: [],
  async make(output) {
    const { metafile } = await build({
      entryPoints: ['lib/cli/main.ts'],
      outdir: output,
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node24',
      metafile: true,
      external: ['pg-native'],
      define: { 'process.env.NODE_ENV': '"production"' },
      // Bundled CommonJS packages still `require` Node's own modules.
      banner: {
        js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
      },
    });
    return sourcesOf(metafile);
  },
};

const screen: Part = {
  name: 'screen',
  patterns: ['app/**', 'components/**', 'public/**', 'next.config.ts', 'postcss.config.*'],
  async make(output) {
    const { status } = spawnSync(process.execPath, ['node_modules/next/dist/bin/next', 'build'], {
      stdio: ['ignore', process.stderr, process.stderr],
      env: { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
    });
    if (status !== 0) throw new Error('`next build` failed.');
    // `npm pack` drops symbolic links.
    const options = { recursive: true, dereference: true };
    cpSync('.next/standalone', output, options);
    cpSync('.next/static', join(output, '.next/static'), options);
    if (existsSync('public')) cpSync('public', join(output, 'public'), options);
    // The copy of our manifest has a `files` list, by which npm would leave this folder out.
    writeFileSync(join(output, 'package.json'), '{ "type": "module" }\n');
    const { metafile } = await build({
      entryPoints: globSync('app/**/*.{ts,tsx}'),
      outdir: output,
      write: false,
      bundle: true,
      format: 'esm',
      packages: 'external',
      external: ['*.css', '*.svg', '*.png'],
      metafile: true,
    });
    return sourcesOf(metafile);
  },
};

function digestOf(part: Part, sources: string[]): string {
  const hash = createHash('sha256');
  for (const path of [...sources, ...globSync([...SHARED_INPUTS, ...part.patterns])].sort()) {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(path).update(readFileSync(path));
  }
  return hash.digest('hex');
}

async function buildIfChanged(part: Part): Promise<void> {
  const output = join('dist', part.name);
  const stamp = join(output, 'inputs.json');
  if (existsSync(stamp)) {
    const last = JSON.parse(readFileSync(stamp, 'utf8')) as { sources: string[]; digest: string };
    if (last.digest === digestOf(part, last.sources)) return;
  }
  console.error(`Building the ${part.name}…`);
  rmSync(output, { recursive: true, force: true });
  const sources = await part.make(output);
  writeFileSync(stamp, JSON.stringify({ sources, digest: digestOf(part, sources) }));
}

process.chdir(join(import.meta.dirname, '..'));
await buildIfChanged(engine);
if (!process.argv.includes('--engine')) await buildIfChanged(screen);
