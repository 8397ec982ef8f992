import { createInterface } from 'node:readline/promises';
import { Command, Option } from 'commander';
import {
  type Goal,
  isRun,
  type Runbook,
  type RunProgress,
  type RunReport,
} from '@/lib/model/actions/runbook';
import { Problem } from '@/lib/model/errors/problem';
import { counted, formatCount } from '@/lib/model/text/sentence';
import { Runbooks } from '@/lib/runbooks/runbooks';
import { fullViewer } from '@/lib/server/viewers';
import { actingOn, type ActingOptions } from './acting';
import { findObject, findRelease, parseWanted, type Wanted } from './find-object';
import { withStorageOptions } from './options';
import { namespaceOf, readAround } from './read-around';
import { withReadOptions } from './reading';
import { runbookLines } from './review-lines';
import { printJson, printLines, Progress, tell } from './terminal';
import { repeated } from './values';

const EXIT_UNFINISHED = 1;
const VIEWER = fullViewer({ admin: true });
/** What a runbook that needs no typed phrase is confirmed with. */
const YES = 'yes';

const NOTES = `
-n says where the object is. The whole cluster is still read.
Exit 0 if all that Ownerscope can do is done, 1 if it was refused or stopped, and 2 for an error.`;

interface RunbookOptions extends ActingOptions {
  output: 'text' | 'json' | 'kubectl';
  dryRun: boolean;
  confirm?: string;
  add?: string[];
  leaveOut?: string[];
  release?: string;
}

function show(runbook: Runbook, { output }: RunbookOptions): Promise<void> {
  if (output === 'json') return printJson(runbook);
  return printLines(output === 'kubectl' ? [runbook.kubectl] : runbookLines(runbook));
}

/** A choice that names no step would be taken for made. */
function checkChoices({ steps }: Runbook, { add = [], leaveOut = [] }: RunbookOptions): void {
  const added = steps.flatMap(({ id, option, cause }) => (option ? [id, cause?.finalizer] : []));
  const leftOut = steps.flatMap(({ id, state }) => (state === 'left-out' ? id : []));
  const stray = [
    ...add.filter((id) => !added.includes(id)).map((id) => `--add ${id}`),
    ...leaveOut.filter((id) => !leftOut.includes(id)).map((id) => `--leave-out ${id}`),
  ];
  if (stray.length > 0)
    throw new Problem(400, `${stray.join(', ')} names no such step. --dry-run lists the choices.`);
}

async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D are a no.
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  return answer.trim();
}

/** The object's name always confirms, so that a script need not know how strict the runbook has turned out. */
async function isConfirmed({ phrase }: Runbook, name: string, { confirm }: RunbookOptions): Promise<boolean> {
  const wanted = phrase ?? YES;
  const accepted = phrase === undefined ? [YES, name] : [phrase];
  if (confirm === undefined && process.stdin.isTTY)
    return accepted.includes(await ask(`\nType ${wanted} to run it: `));
  if (confirm !== undefined && accepted.includes(confirm)) return true;
  throw new Problem(400, `Nothing was written. To run it, give --confirm ${wanted}.`);
}

/** A line for each step and each wait, and for each write that was not done. */
function progressOf({ steps }: Runbook): { hear: (progress: RunProgress) => void; end: () => void } {
  const done = steps.map(() => 0);
  let current: { step: number; line: Progress } | undefined;
  let awaited = '';
  const end = (): void => {
    current?.line.end();
    if (current)
      tell(
        `  ${formatCount(done[current.step] ?? 0)} of ${formatCount(steps[current.step]?.objectCount ?? 0)} done`,
      );
    current = undefined;
  };
  const hear = (progress: RunProgress): void => {
    if ('waiting' in progress) {
      end();
      if (progress.waiting !== awaited) tell((awaited = progress.waiting));
      return;
    }
    const { step, outcome, message } = progress;
    if (current?.step !== step) {
      end();
      tell(`Step ${step + 1} of ${steps.length}: ${steps[step]?.summary ?? ''}`);
    }
    current ??= { step, line: new Progress('  Writing…') };
    if (outcome === 'done') current.line.update(formatCount((done[step] = (done[step] ?? 0) + 1)));
    else tell(`  ${outcome}: ${message}`);
  };
  return { hear, end };
}

function closingWords({ steps, rehearsal }: Runbook, { reached, stopped, batch }: RunReport): string[] {
  const next = steps.find(({ manual }) => manual);
  const audit =
    batch === undefined
      ? []
      : [`The audit log has the writes and the saved manifests, under batch ${batch}.`];
  if (rehearsal) return ['Rehearsed on the dump. No cluster was changed.'];
  if (stopped !== undefined) return [`Stopped. ${stopped}`, ...audit];
  if (reached) return ['Done.', ...audit];
  const rest = next ? `Next: ${next.summary}` : 'Plan again for the rest.';
  return [
    `${counted(steps.filter(isRun).length, 'step')} done. ${rest}`,
    ...(next?.command ? [`  ${next.command}`] : []),
    ...audit,
  ];
}

async function follow(type: Goal['type'], wanted: Wanted, options: RunbookOptions): Promise<void> {
  const { add, leaveOut, release, output } = options;
  using reading = await readAround(wanted, options);
  await using acting = await actingOn(reading, options);
  const { engine, defaultNamespace } = reading;
  const { uid } = release
    ? findRelease(engine.graph, release, wanted.namespace, defaultNamespace)
    : findObject(engine.graph, wanted, defaultNamespace);
  engine.preferredUid = uid;
  const [runbooks, goal] = [new Runbooks(acting.actions), { type, uid, add, leaveOut }];
  const runbook = await runbooks.plan(goal, VIEWER);
  checkChoices(runbook, options);
  if (options.dryRun || output === 'kubectl') {
    await show(runbook, options);
    return;
  }
  if (output === 'text' || !runbook.allowed) await show(runbook, options);
  else if (options.confirm === undefined) for (const line of runbookLines(runbook)) tell(line);

  if (runbook.refusal !== undefined) {
    // An uninstall that is all Helm's to do has left nothing undone.
    const isOnlyTheTool = runbook.steps.every(
      ({ id, state }) => state === 'left-out' || (id === 'itself' && state === 'manual'),
    );
    tell(runbook.refusal);
    if (type !== 'uninstall' || !isOnlyTheTool) process.exitCode = EXIT_UNFINISHED;
    return;
  }
  if (!(await isConfirmed(runbook, wanted.name, options))) {
    tell('Nothing was written.');
    process.exitCode = EXIT_UNFINISHED;
    return;
  }
  const cancelled = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cancelled.abort());
  const { digest, phrase } = runbook;
  const progress = progressOf(runbook);
  const report = await runbooks
    .run({ goal, digest, phrase }, VIEWER, cancelled.signal, progress.hear)
    .finally(progress.end);
  for (const line of closingWords(runbook, report)) tell(line);
  if (output === 'json') await printJson(report);
  const hasMore = runbook.steps.some(({ state, deferred }) => state === 'write' && deferred);
  const endsAsPlanned =
    report.reached || runbook.steps.some(({ state }) => state === 'manual' || state === 'left-out');
  if (report.stopped !== undefined || hasMore || !endsAsPlanned) process.exitCode = EXIT_UNFINISHED;
}

function runbookCommand(name: string): Command {
  return withStorageOptions(withReadOptions(new Command(name)))
    .option('--dry-run', 'print the runbook, and write nothing', false)
    .option('--confirm <phrase>', 'run it without asking: the phrase that it asks for')
    .option('--add <step>', 'take an optional step, by its id or its finalizer, repeatable', repeated)
    .option('--leave-out <step>', 'leave a step out, by its id, repeatable', repeated)
    .addOption(
      new Option('-o, --output <format>', 'how to print it; kubectl prints a script and runs nothing')
        .choices(['text', 'json', 'kubectl'])
        .default('text'),
    );
}

export function fixCommand(): Command {
  return runbookCommand('fix')
    .description('finish a stuck deletion, by every step that it takes')
    .usage('KIND/NAME [options]')
    .argument('<KIND/NAME>', 'the object, as kubectl takes it')
    .argument('[NAME]', 'its name, after KIND alone')
    .addHelpText(
      'after',
      `${NOTES}\n\nExamples:\n  ownerscope fix ns/payments --dry-run\n  ownerscope fix ns/payments --confirm payments`,
    )
    .action((first: string, second: string | undefined, options: RunbookOptions) =>
      follow('unstick', parseWanted(first, second, namespaceOf(options)), options),
    );
}

export function uninstallCommand(): Command {
  return runbookCommand('uninstall')
    .description('remove a controller or a release, in the order that leaves nothing stuck')
    .usage('KIND/NAME | --release NAME [options]')
    .argument('[KIND/NAME]', 'its workload, or its Argo CD or Flux application')
    .argument('[NAME]', 'its name, after KIND alone')
    .option('--release <name>', 'a Helm release instead')
    .addHelpText(
      'after',
      `${NOTES}\n\nExamples:\n  ownerscope uninstall deploy/db-operator -n operators --dry-run\n  ownerscope uninstall --release cert-manager --add crds`,
    )
    .action((first: string | undefined, second: string | undefined, options: RunbookOptions) => {
      const [namespace, { release }] = [namespaceOf(options), options];
      if (first !== undefined && release === undefined)
        return follow('uninstall', parseWanted(first, second, namespace), options);
      if (first === undefined && release !== undefined)
        return follow('uninstall', { type: 'secret', name: release, namespace }, options);
      throw new Problem(400, 'Give either KIND/NAME or --release NAME.');
    });
}
