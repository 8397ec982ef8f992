// Measures the built product on real control planes, and prints the table of docs/performance.md.
import { cpus, loadavg, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { messageOf } from '@/lib/model/errors/problem';
import type { ControlPlane } from '../cluster/control-plane';
import { type Figure, tableOf } from './figures';
import { fleet } from './fleet';
import { headlines } from './headlines';
import { history } from './history';
import { startLarge } from './kept-clusters';
import { leftovers } from './leftovers';
import { manyKinds } from './many-kinds';
import { map } from './map';
import { replay } from './replay';
import { runbook } from './runbook';
import { search } from './search';
import { sick } from './sick';
import { memory, startUp } from './start-up';
import { MeasuredServer } from './measured-server';
import { queries, streams, writeToPage } from './under-churn';
import { verdicts } from './verdicts';
import { wide } from './wide';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  allowNegative: true,
  options: { objects: { type: 'string', default: '50000' }, kubectl: { type: 'boolean', default: true } },
});

let cluster: ControlPlane | undefined;
let measured: MeasuredServer | undefined;

async function large(): Promise<ControlPlane> {
  return (cluster ??= await startLarge(Number(values.objects)));
}

function served(row: (cluster: ControlPlane, measured: MeasuredServer) => Promise<Figure[]>) {
  return async () => row(await large(), (measured ??= await MeasuredServer.start(await large())));
}

async function stopLarge(): Promise<void> {
  await measured?.stop();
  await cluster?.stop();
  measured = cluster = undefined;
}

const ROWS: Record<string, () => Promise<Figure[]>> = {
  'start-up': async () => startUp(await large(), values.kubectl),
  memory: served(memory),
  queries: served(queries),
  page: served(writeToPage),
  streams: served(streams),
  wide: () => stopLarge().then(wide),
  map: () => stopLarge().then(map),
  crds: () => stopLarge().then(manyKinds),
  fleet: () => stopLarge().then(fleet),
  verdicts,
  leftovers,
  runbook,
  sick: () => stopLarge().then(sick),
  search: () => stopLarge().then(search),
  headlines,
  history: () => stopLarge().then(history),
  replay: () => stopLarge().then(replay),
};

const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
if (unknown || !(Number(values.objects) >= 100)) {
  console.error(
    `Usage: npm run bench -- [--objects 50000] [--no-kubectl] [${Object.keys(ROWS).join('] [')}]`,
  );
  process.exit(2);
}

const [loadBefore = 0] = loadavg();
const figures: Figure[] = [];
for (const [name, measure] of Object.entries(ROWS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.error(`${new Date().toTimeString().slice(0, 8)} ${name}`);
  // One row's failure must not lose the minutes that the others took.
  const failed = (error: unknown) => [
    { what: name, measured: messageOf(error).split('\n')[0]!, isMet: false },
  ];
  figures.push(...(await measure().catch(failed)));
}
await stopLarge();

const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${process.platform}`;
console.log(
  `${machine}, Node ${process.versions.node}; load average ${loadBefore.toFixed(1)} before the run.\n`,
);
console.log(tableOf(figures));
process.exitCode = figures.some(({ isMet }) => isMet === false) ? 1 : 0;
