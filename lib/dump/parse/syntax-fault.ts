import { formatCount } from '@/lib/model/text/sentence';
import type { Limits } from '../limits';

/** What is wrong with a file, and where. The message never quotes the file, which may hold a Secret. */
export class SyntaxFault extends Error {
  constructor(
    /** From the start of the text. */
    readonly offset: number,
    message: string,
    readonly status = 422,
  ) {
    super(message);
  }

  lineIn(text: string): number {
    let line = 1;
    for (let at = text.indexOf('\n'); at >= 0 && at < this.offset; at = text.indexOf('\n', at + 1)) line++;
    return line;
  }
}

export function tooDeep(offset: number, limit: number): SyntaxFault {
  return new SyntaxFault(offset, `it is nested deeper than the limit of ${limit} levels`);
}

/** Refuses what would take too much memory to parse at once. */
export function checkSize(offset: number, bytes: number, values: number, limits: Limits): void {
  const over = (limit: number, unit: string): SyntaxFault =>
    new SyntaxFault(offset, `one object is over the limit of ${formatCount(limit)} ${unit}`, 413);
  if (bytes > limits.objectBytes) throw over(limits.objectBytes, 'bytes');
  if (values > limits.objectValues) throw over(limits.objectValues, 'values');
}
