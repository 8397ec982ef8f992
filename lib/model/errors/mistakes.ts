import { z } from 'zod';

const SHOWN_MISTAKES = 3;
/** For a file. Describing each mistake of a long list would take a hundred times the list's memory. */
export const FIRST_MISTAKE_ONLY = { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>;

/** "items[0].name: Invalid input". */
export function describeMistake({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message;
}

/** The first few, on one line. */
export function describeMistakes({ issues }: z.ZodError): string {
  return issues.slice(0, SHOWN_MISTAKES).map(describeMistake).join('; ');
}
