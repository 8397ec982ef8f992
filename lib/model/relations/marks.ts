import { ENDPOINTS } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { type Pointer, type Tool, TOOLS } from './manages';

/** One tool's pointer to one manager. All that the manager installed bear the same. */
export interface Mark extends Pointer {
  tool: Tool;
}

/** None for what a controller made, since controllers copy labels and annotations to that. */
export function markKeysOf(record: ObjectRecord): string[] {
  if (record.owners.length > 0 || record.groupKind === ENDPOINTS) return [];
  return TOOLS.flatMap(({ read }, place) => {
    const pointer = read(record);
    return pointer ? JSON.stringify([place, pointer]) : [];
  });
}

export function markFrom(key: string): Mark {
  const [place, pointer] = JSON.parse(key) as [number, Pointer];
  return { ...pointer, tool: TOOLS[place] as Tool };
}
