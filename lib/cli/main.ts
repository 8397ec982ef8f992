import { format } from 'node:util';
import { CommanderError } from 'commander';
import { isProblem } from '@/lib/model/errors/problem';
import { keepHeapSmall } from './heap';
import { commandFirst, createProgram } from './program';
import { tell } from './terminal';

keepHeapSmall();

/** 1 is taken: it means that `scan` found something. */
const EXIT_ERROR = 2;

function fail(error: unknown): never {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : EXIT_ERROR);
  // Not through the console, which a server has joined to its log.
  for (const line of format('error:', isProblem(error) ? error.message : error).split('\n')) tell(line);
  process.exit(EXIT_ERROR);
}

// Node would end with 1 for an error in the background.
process.on('uncaughtException', fail);
try {
  const program = createProgram();
  await program.parseAsync(commandFirst(program, process.argv.slice(2)), { from: 'user' });
} catch (error) {
  fail(error);
}
// Only a server is still at work by now, and Next logs such an error and goes on.
process.off('uncaughtException', fail);
