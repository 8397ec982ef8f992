import type { Incident } from '@/lib/model/history/incident';

/** What has been typed, and the revision that it started from. The tab keeps it through a reload or a sign-in. */
export type UnsavedEdit = Pick<Incident, 'title' | 'notes' | 'revision'>;

const keyOf = (id: string): string => `unsaved-edit ${id}`;

export function unsavedEditOf(id: string): UnsavedEdit | undefined {
  return (JSON.parse(sessionStorage.getItem(keyOf(id)) ?? 'null') as UnsavedEdit | null) ?? undefined;
}

export function keepUnsavedEdit(id: string, edit: UnsavedEdit): void {
  sessionStorage.setItem(keyOf(id), JSON.stringify(edit));
}

export function dropUnsavedEdit(id: string): void {
  sessionStorage.removeItem(keyOf(id));
}
