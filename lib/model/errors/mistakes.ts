import { z } from 'zod';

const SHOWN_MISTAKES = 3;

/** "items[0].name: Invalid input". */
export function describeMistake({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message;
}

/** The first few, on one line. */
export function describeMistakes({ issues }: z.ZodError): string {
  return issues.slice(0, SHOWN_MISTAKES).map(describeMistake).join('; ');
}
