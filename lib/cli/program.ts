import { Command } from 'commander';
import { VERSION } from '@/lib/server/version';
import { deletedCommand } from './deleted-command';
import { dumpCommand } from './dump-command';
import { applyEnvironment } from './environment';
import { mcpCommand } from './mcp-command';
import { fixCommand, uninstallCommand } from './runbook-commands';
import { scanCommand } from './scan-command';
import { serveCommand } from './serve-command';
import { treeCommand } from './tree-command';
import { whatIfCommand } from './what-if-command';
import { whyCommand } from './why-command';

const FOOTER = `
Each flag is also a variable: --read-only is OWNERSCOPE_READ_ONLY=true.
Run \`ownerscope COMMAND --help\` for a command’s flags and examples.`;

/** It throws where Commander would exit, so that the caller chooses the exit code. */
export function createProgram(): Command {
  const program = new Command('ownerscope')
    .description('See what a Kubernetes deletion is waiting for, and fix it safely.')
    .version(VERSION)
    .exitOverride()
    .addHelpText('after', FOOTER)
    .hook('preAction', (_, command) => applyEnvironment(command, process.env));
  for (const command of [
    serveCommand(),
    scanCommand(),
    whyCommand(),
    treeCommand(),
    whatIfCommand(),
    fixCommand(),
    uninstallCommand(),
    deletedCommand(),
    dumpCommand(),
    mcpCommand(),
  ]) {
    program.addCommand(command.copyInheritedSettings(program));
  }
  return program;
}

/** As with kubectl, flags may come before the command. Without one it is `serve`; a mistyped one stays an error. */
export function commandFirst(program: Command, args: string[]): string[] {
  const options = program.commands.flatMap((command) => command.options);
  const takesValue = (flag?: string): boolean =>
    options.some(
      ({ required, long, short }) => required && flag !== undefined && [long, short].includes(flag),
    );
  const [first = '--'] = args;
  if (!first.startsWith('-') || /^(-h|--help|-V|--version)$/.test(first)) return args;
  const names = program.commands.map((command) => command.name());
  const index = args.findIndex((arg, at) => names.includes(arg) && !takesValue(args[at - 1]));
  return index < 0 ? ['serve', ...args] : [...args.slice(index, index + 1), ...args.toSpliced(index, 1)];
}
