import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '../fixtures';
import { Child } from '../support/child';
import { freePort } from '../support/ports';
import { findProgram } from '../support/programs';
import { until } from '../support/until';
import { heldConfigMap, HOLD } from './staging';

const ROOT = join(import.meta.dirname, '../..');
const run = promisify(execFile);
/** Without the checkout's Node 24, which npm puts first: what is left is the machine's own. */
const MACHINE_PATH = process.env.PATH!.split(delimiter).filter((folder) => !folder.includes('node_modules'));

test('the tarball runs outside the checkout, on the machine’s own Node', async ({
  cluster,
  folder,
  page,
}) => {
  test.slow();
  // `npm test` has built it, and other specs are running from that build.
  await run('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], {
    cwd: ROOT,
    maxBuffer: 2 ** 26,
  });
  const { name, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const install = [
    'install',
    '--global',
    '--prefix',
    folder,
    '--prefer-offline',
    '--ignore-scripts',
    '--no-audit',
  ];
  await run('npm', [...install, `./${name}-${version}.tgz`], { cwd: folder });

  const notices = join(folder, 'lib/node_modules', name, 'dist/notices');
  const { components } = JSON.parse(readFileSync(join(notices, 'sbom.cdx.json'), 'utf8'));
  const listed = components.map((component) => component.name);
  expect(listed).toEqual(expect.arrayContaining(['@kubernetes/client-node', 'cytoscape', 'next', 'pg']));
  expect(listed.filter((name) => /vitest|playwright/.test(name))).toEqual([]);
  expect(readFileSync(join(notices, 'LICENSES.txt'), 'utf8')).toMatch(/cytoscape [^=]*Permission is hereby/);

  const stage = await cluster.namespace('packaged');
  const held = await heldConfigMap(stage, 'ledger');
  const kubectl = await findProgram('kubectl');
  const PATH = [join(folder, 'bin'), ...MACHINE_PATH, dirname(kubectl)].join(delimiter);
  const options = {
    cwd: folder,
    env: { PATH, HOME: folder, KUBECONFIG: cluster.kubeconfig } as unknown as NodeJS.ProcessEnv,
  };
  const { stdout } = await run(kubectl, ['ownerscope', 'why', 'configmap/ledger', '-n', 'packaged'], options);
  expect(stdout).toContain(HOLD);

  const url = `http://127.0.0.1:${await freePort()}`;
  const start = async () => {
    const server = new Child(join(folder, 'bin/ownerscope'), ['--port', new URL(url).port], options);
    await server.ready(async () => (await fetch(`${url}/readyz`)).ok);
    return server;
  };
  const server = await start();
  await page.goto(`${url}/?cluster=local&uid=${held.metadata.uid}`);
  await expect(page.getByText(HOLD).first()).toBeVisible();
  expect(await server.stop('SIGTERM')).toBe(0);

  // Only the launcher gets this one, and the server that it started must not stay behind.
  process.kill((await start()).pid, 'SIGKILL');
  await until('the port to be free', () =>
    fetch(`${url}/healthz`).then(
      () => false,
      () => true,
    ),
  );
});
