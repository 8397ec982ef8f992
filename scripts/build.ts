// Builds the engine (the command line and the server), the pages and the notices, each only if its inputs changed.
import { spawnSync } from 'node:child_process';
import { globSync, rmSync } from 'node:fs';
import { build, type Metafile } from 'esbuild';
import { writeNotices } from './notices.ts';
import { isCurrent, OUTPUTS, ROOT, stamped } from './stamps.ts';

interface Part {
  name: keyof typeof OUTPUTS;
  /** Inputs that no import leads to, or whose mere arrival matters. */
  patterns: string[];
  /** Returns the source files that it imported. */
  make(output: string): Promise<string[]>;
}

const ENGINE_ENTRY = 'lib/cli/main.ts';
const PAGE_ENTRIES = 'app/**/*.{ts,tsx}';

function sourcesOf({ inputs }: Metafile): string[] {
  return Object.keys(inputs).filter((path) => !path.includes('node_modules'));
}

/** Follows our own imports, and builds nothing. */
async function trace(entries: string[]): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: globSync(entries),
    outdir: 'dist',
    write: false,
    bundle: true,
    format: 'esm',
    packages: 'external',
    external: ['*.css'],
    metafile: true,
  });
  return metafile;
}

const engine: Part = {
  name: 'engine',
  patterns: [],
  async make(output) {
    rmSync(output, { recursive: true, force: true });
    const { metafile } = await build({
      entryPoints: [ENGINE_ENTRY],
      outdir: output,
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node24',
      metafile: true,
      external: ['next', 'pg-native'],
      // Its default build is UMD, whose imports a bundler cannot follow.
      alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
      define: { 'process.env.NODE_ENV': '"production"' },
      // Bundled CommonJS packages still `require` Node's own modules.
      banner: {
        js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
      },
    });
    return sourcesOf(metafile);
  },
};

const pages: Part = {
  name: 'pages',
  patterns: ['app/**', 'components/**', 'instrumentation.ts', 'next.config.js', 'postcss.config.*'],
  async make() {
    const { status } = spawnSync(process.execPath, ['node_modules/next/dist/bin/next', 'build'], {
      stdio: ['ignore', process.stderr, process.stderr],
      env: { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
    });
    if (status !== 0) throw new Error('`next build` failed.');
    return sourcesOf(await trace([PAGE_ENTRIES]));
  },
};

const notices: Part = {
  name: 'notices',
  patterns: [],
  async make(output) {
    const metafile = await trace([ENGINE_ENTRY, PAGE_ENTRIES]);
    const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
    // Tailwind's base styles come in through the style sheet.
    writeNotices(output, [
      'tailwindcss',
      ...imports.filter(({ external }) => external).map(({ path }) => path),
    ]);
    return sourcesOf(metafile);
  },
};

async function buildIfChanged(part: Part): Promise<void> {
  const output = OUTPUTS[part.name];
  if (isCurrent(output)) return;
  console.error(`Building the ${part.name}…`);
  await stamped(output, async () => ({ sources: await part.make(output), patterns: part.patterns }));
}

process.chdir(ROOT);
await buildIfChanged(engine);
if (!process.argv.includes('--engine')) for (const part of [pages, notices]) await buildIfChanged(part);
