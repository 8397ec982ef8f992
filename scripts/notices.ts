// Says what the package holds: a scanner cannot see into a bundle, and licences must travel with the code.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

interface Component {
  'bom-ref': string;
  name: string;
  version: string;
  scope?: string;
  properties?: { name: string }[];
}

interface CycloneDx {
  metadata: { component: Component };
  components: Component[];
  dependencies: { ref: string; dependsOn: string[] }[];
}

interface Locked {
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
}

const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

function lockedOf(
  { name, version }: Component,
  packages: Record<string, Locked>,
): [string, Locked] | undefined {
  return Object.entries(packages).find(
    ([path, entry]) => path.endsWith(`node_modules/${name}`) && entry.version === version,
  );
}

/** Keeps the packages that `imports` name, those that are installed with ours, and all that they depend on. */
function shippedOf(all: CycloneDx, packages: Record<string, Locked>, imports: string[]): CycloneDx {
  const root = all.metadata.component['bom-ref'];
  const needs = new Map(all.dependencies.map(({ ref, dependsOn }) => [ref, dependsOn]));
  for (const component of all.components) {
    // An optional peer is here only because the tests use it.
    const peers = Object.entries(lockedOf(component, packages)?.[1].peerDependenciesMeta ?? {});
    const isBrought = (ref: string): boolean =>
      !peers.some(([name, { optional }]) => optional && ref.startsWith(`${name}@`));
    needs.set(component['bom-ref'], needs.get(component['bom-ref'])?.filter(isBrought) ?? []);
  }
  const manifest = packages[''];
  const wanted = [
    ...imports,
    ...Object.keys({ ...manifest?.dependencies, ...manifest?.optionalDependencies }),
  ];
  const direct = all.components
    .filter(({ name }) => wanted.some((path) => `${path}/`.startsWith(`${name}/`)))
    .map((component) => component['bom-ref'])
    .filter((ref) => needs.get(root)?.includes(ref));
  const shipped = new Set(direct);
  for (const ref of shipped) for (const other of needs.get(ref) ?? []) shipped.add(other);
  return {
    ...all,
    components: all.components
      .filter((component) => shipped.has(component['bom-ref']))
      // npm marks what is bundled as for development only, which scanners pass over.
      .map((component) => ({ ...component, scope: 'required', properties: undefined })),
    dependencies: [
      { ref: root, dependsOn: direct },
      ...[...shipped].map((ref) => ({ ref, dependsOn: needs.get(ref) ?? [] })),
    ],
  };
}

function licenceOf(component: Component, packages: Record<string, Locked>): string {
  const { name, version } = component;
  const [folder = '', locked] = lockedOf(component, packages) ?? [];
  // A package for another platform is not installed here, and brings its own text.
  const files = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const texts = files
    .filter((file) => file.isFile() && LICENCE_FILE.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), 'utf8').trim());
  return [`${'='.repeat(80)}\n${name} ${version} (${locked?.license ?? 'see its text'})`, ...texts].join(
    '\n\n',
  );
}

export function writeNotices(output: string, imports: string[]): void {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8')) as {
    packages: Record<string, Locked>;
  };
  const all = execSync(
    'npm sbom --sbom-format cyclonedx --sbom-type application --package-lock-only --include dev --include optional',
    { encoding: 'utf8', maxBuffer: 2 ** 26 },
  );
  const sbom = shippedOf(JSON.parse(all) as CycloneDx, packages, imports);
  mkdirSync(output, { recursive: true });
  writeFileSync(join(output, 'sbom.cdx.json'), JSON.stringify(sbom, undefined, 2));
  writeFileSync(
    join(output, 'LICENSES.txt'),
    `${sbom.components.map((component) => licenceOf(component, packages)).join('\n\n')}\n`,
  );
}
