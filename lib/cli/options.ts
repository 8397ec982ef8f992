import { type Command, Option } from 'commander';
import { duration, namespaceName, path, repeated, several } from './values';

/** The flags of `SourceOptions`, which every command takes. */
export function withSourceOptions(command: Command): Command {
  return command
    .optionsGroup('What to read:')
    .option('--kubeconfig <file>', 'kubeconfig (default: $KUBECONFIG, ~/.kube/config, the Pod’s own account)')
    .option('--context <name>', 'context to watch, repeatable (default: the current one)', repeated)
    .option('-n, --namespace <name>', 'watch only this namespace, repeatable', several(namespaceName))
    .option('--exclude-kind <kind>', 'leave a kind out, such as Secret, repeatable', several())
    .option('--from <path>', 'read a dump instead of a cluster; repeat it for the parts of one', path)
    .option('--whole', 'the dump holds the whole cluster, so what it lacks does not exist')
    .addOption(
      new Option('--stuck-after <duration>', 'how long a deletion may take before it is stuck')
        .argParser(duration)
        .default(duration('5m'), '5m'),
    )
    .option('--config <file>', 'your own finalizers and ignore rules, as YAML or JSON')
    .optionsGroup('Options:');
}

/** The flags of `StorageOptions`. */
export function withDatabaseOptions(command: Command): Command {
  return command
    .option(
      '--data-dir <folder>',
      'where history, incidents and the audit log are kept (default: your data folder)',
    )
    .option('--database-url <url>', 'they are kept in PostgreSQL instead');
}

/** The flags of a command that writes to the audit log. */
export function withStorageOptions(command: Command): Command {
  return withDatabaseOptions(command)
    .addOption(
      new Option('--history <duration>', 'how long deletions and saved manifests are kept; 0 keeps none')
        .argParser(duration)
        .default(duration('30d'), '30d'),
    )
    .option('--no-keep-manifests', 'save no manifest before a write, since a spec can hold credentials');
}
