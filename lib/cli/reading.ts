import { type Command, Option } from 'commander';
import { Cluster } from '@/lib/cluster/cluster';
import { unmatchedLimits } from '@/lib/cluster/unmatched-limits';
import { settingsFor } from '@/lib/diagnosis/findings/ignore';
import type { Dump } from '@/lib/dump/dump';
import { DumpSource } from '@/lib/dump/dump-source';
import { declared } from '@/lib/dump/whole';
import { summariseCoverage } from '@/lib/graph/coverage';
import { KubeClient } from '@/lib/kube/connect/client';
import { type Kubeconfig, loadKubeconfig } from '@/lib/kube/connect/kubeconfig';
import { LiveSource } from '@/lib/kube/watch/live-source';
import { Problem } from '@/lib/model/errors/problem';
import { counted } from '@/lib/model/text/sentence';
import { within } from '@/lib/async/waiting';
import { diagnosisSettingsOf } from '@/lib/server/config-file';
import { openDump } from '@/lib/server/dumps';
import { checkSource, type SourceOptions } from '@/lib/server/settings';
import { withSourceOptions } from './options';
import { Progress, tell } from './terminal';
import { duration } from './values';

const PROGRESS_INTERVAL = 100;

export interface ReadOptions extends SourceOptions {
  readOnly: boolean;
  timeout: number;
}

/** A cluster or a dump that has been read and diagnosed. */
export type Reading = {
  name: string;
  engine: Cluster;
  /** The namespace that kubectl would use without `-n`. */
  defaultNamespace?: string;
} & Disposable &
  ({ client: KubeClient; dump?: undefined } | { dump: Dump; client?: undefined });

/** The flags of `ReadOptions`, for a command that reads once and ends. */
export function withReadOptions(command: Command): Command {
  return withSourceOptions(command)
    .option('--read-only', 'send no dry runs, which are how a refusing webhook is confirmed', false)
    .addOption(
      new Option('--timeout <duration>', 'how long to wait for slow kinds, which then count as gaps')
        .argParser(duration)
        .default(duration('2m'), '2m'),
    );
}

async function readToEnd(reading: Reading, options: ReadOptions): Promise<Reading> {
  const { engine, name } = reading;
  const progress = new Progress(`Reading ${name}…`);
  const ticker = setInterval(() => {
    const { kinds, syncing } = summariseCoverage(engine.graph);
    if (kinds > 0)
      progress.update(`${kinds - syncing} of ${kinds} kinds, ${counted(engine.graph.objectCount, 'object')}`);
  }, PROGRESS_INTERVAL);
  engine.start();
  await within(options.timeout, engine.ready());
  clearInterval(ticker);
  progress.end();

  const { state, message = 'It did not answer within --timeout.', advice = '' } = engine.connection;
  if (state !== 'connected') {
    reading[Symbol.dispose]();
    throw new Problem(503, `${name}: ${message} ${advice}`.trim());
  }
  for (const warning of unmatchedLimits(engine.graph, options)) tell(`warning: ${warning}`);
  return reading;
}

async function readDumpAt(paths: string[], options: ReadOptions): Promise<Reading> {
  const settings = diagnosisSettingsOf(options);
  const { name, dump: saved } = await openDump(paths, options);
  const dump = declared(saved, options.whole);
  const engine = new Cluster(new DumpSource(dump), settingsFor(name, settings));
  return readToEnd({ name, engine, dump, [Symbol.dispose]: () => engine.stop() }, options);
}

async function readContext(kubeconfig: Kubeconfig, name: string, options: ReadOptions): Promise<Reading> {
  const defaultNamespace = kubeconfig.context(name).namespace;
  const client = new KubeClient(kubeconfig, name);
  const { namespace: namespaces, excludeKind: excludeKinds, readOnly } = options;
  const source = new LiveSource(client, { namespaces, excludeKinds, probes: !readOnly });
  const engine = new Cluster(source, settingsFor(name, diagnosisSettingsOf(options)));
  const close = (): void => {
    engine.stop();
    client.close();
  };
  return readToEnd({ name, engine, client, defaultNamespace, [Symbol.dispose]: close }, options);
}

/** One function for each cluster that the flags name. Each rejects with a `Problem` if it cannot be read. */
export function readersFor(options: ReadOptions): (() => Promise<Reading>)[] {
  checkSource(options);
  const { from } = options;
  if (from !== undefined) return [() => readDumpAt(from, options)];
  const kubeconfig = loadKubeconfig(options.kubeconfig);
  if (!kubeconfig) {
    throw new Problem(
      400,
      'No kubeconfig was found. Give --kubeconfig or set KUBECONFIG, or read a dump with --from.',
    );
  }
  const { currentContext, contexts } = kubeconfig;
  const names = options.context ?? (currentContext === undefined ? [] : [currentContext]);
  if (names.length === 0)
    throw new Problem(400, `No context is current. Choose with --context: ${contexts.join(', ')}.`);
  return names.map((name) => () => readContext(kubeconfig, name, options));
}

export function readOne(options: ReadOptions): Promise<Reading> {
  const [read, ...others] = readersFor(options);
  if (!read || others.length > 0)
    throw new Problem(400, 'This command reads one cluster. Give --context once.');
  return read();
}
