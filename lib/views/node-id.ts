import { hash } from 'node:crypto';

/** Short enough for a URL, and it tells nothing of what it was made from. */
export function nodeId(...parts: string[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 12);
}
