/** What is wrong with a file, and where. The message never quotes the file, which may hold a Secret. */
export class SyntaxFault extends Error {
  constructor(
    /** From the start of the text. */
    readonly offset: number,
    message: string,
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
