import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { stripVTControlCharacters, styleText } from 'node:util';
import type { Severity } from '@/lib/model/diagnosis/finding';
import { inertJson, INVISIBLE } from '@/lib/model/text/invisible';
import type { Sentence } from '@/lib/model/text/sentence';
import type { Verdict } from '@/lib/model/controllers/verdict';

type Style = Parameters<typeof styleText>[0];

const TONES: Record<Verdict | Severity, Style> = {
  alive: 'green',
  down: 'yellow',
  dead: 'red',
  unknown: 'yellow',
  critical: 'red',
  warning: 'yellow',
  info: 'dim',
};
const COLUMN_GAP = '   ';

/** Text from a cluster must not be able to move the cursor, start a line or retitle the window. */
export function plain(text: string): string {
  return text.replace(INVISIBLE, ' ');
}

/** Coloured only if standard output is a terminal and NO_COLOR is not set. */
export function styled(style: Style, text: string): string {
  return styleText(style, plain(text));
}

export function toned(word: Verdict | Severity): string {
  return styled(TONES[word], word);
}

export function spoken({ parts }: Sentence): string {
  return parts.map(({ text, style }) => (style === 'name' ? styled('bold', text) : plain(text))).join('');
}

export function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', styled('bold', title), ...lines] : [];
}

function widthOf(text: string): number {
  return stripVTControlCharacters(text).length;
}

/** Lines up the cells of each column. */
export function aligned(rows: readonly string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? '')), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell)))
      .join(COLUMN_GAP)
      .trimEnd(),
  );
}

/** Breaks prose at the terminal's edge, and hangs the rest under its start. In a pipe it stays one line. */
export function wrapped(lead: string, text: string): string {
  if (!process.stdout.isTTY) return lead + text;
  const indent = ' '.repeat(widthOf(lead));
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const line = lines.pop();
    if (line === undefined) lines.push(lead + word);
    else if (widthOf(`${line} ${word}`) < process.stdout.columns) lines.push(`${line} ${word}`);
    else lines.push(line, indent + word);
  }
  return lines.join('\n');
}

/** Resolves once all is written, or the reader has gone, as `head` does. */
export async function print(pieces: Iterable<string>): Promise<void> {
  try {
    await pipeline(Readable.from(pieces), process.stdout);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

export function printLines(lines: readonly string[]): Promise<void> {
  return print([`${lines.join('\n')}\n`]);
}

export function printJson(value: unknown): Promise<void> {
  return printLines([inertJson(JSON.stringify(value, null, 2))]);
}

export function tell(message: string): void {
  process.stderr.write(`${plain(message)}\n`);
}

/** One line on standard error: rewritten in place on a terminal, and written once anywhere else. */
export class Progress {
  constructor(private readonly title: string) {
    if (process.stderr.isTTY) this.update('');
    else tell(title);
  }

  update(detail: string): void {
    this.rewrite(plain(`${this.title} ${detail}`).slice(0, (process.stderr.columns || 80) - 1));
  }

  end(): void {
    this.rewrite('');
  }

  private rewrite(line: string): void {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
  }
}
