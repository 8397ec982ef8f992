import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { type Logger, pino } from 'pino';
import { inertJson, INVISIBLE } from '@/lib/model/text/invisible';
import type { Settings } from './settings';

export type { Logger };

function asText(line: string): string {
  const { level, msg, cluster, err } = JSON.parse(line) as {
    level: string;
    msg: string;
    cluster?: string;
    err?: { stack?: string };
  };
  const words = [level === 'info' ? '' : `${level}: `, cluster ? `[${cluster}] ` : '', msg].join('');
  // Messages quote the cluster, which must not get to drive the terminal.
  return `${words.replace(INVISIBLE, ' ')}\n${err?.stack ? `${err.stack}\n` : ''}`;
}

/** One JSON object a line on standard output or, on a terminal, its message alone. */
export function createLog({ logFormat, logLevel }: Pick<Settings, 'logFormat' | 'logLevel'>): Logger {
  const isText = logFormat ? logFormat === 'text' : process.stdout.isTTY;
  // A reader of the log that goes away must not take the server with it.
  process.stdout.on('error', () => undefined);
  return pino(
    {
      level: logLevel,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      // An error's other fields may hold a request, with its credentials.
      serializers: {
        err: (error: unknown) => ({ stack: error instanceof Error ? error.stack : String(error) }),
      },
    },
    { write: (line) => void process.stdout.write(isText ? asText(line) : inertJson(line)) },
  );
}

/** A console whose lines become entries of the log. */
export function consoleOf(log: Logger): Console {
  const streamTo = (level: 'info' | 'warn'): Writable =>
    new Writable({
      write(chunk: Buffer, _, done) {
        log[level](stripVTControlCharacters(chunk.toString()).trim());
        done();
      },
    });
  return new Console(streamTo('info'), streamTo('warn'));
}
