import type { Labels, ObjectRecord } from '@/lib/model/objects/record';
import { TOOLS } from './manages';

/** Helm's namespace is read apart from `TOOLS`, by `releaseOf`. */
const ALWAYS = ['meta.helm.sh/release-namespace'];

/** Only the labels and annotations by which a tool marks the object as its own. Nothing if no tool does. */
export function onlyMarksOf(record: ObjectRecord): { labels?: Labels; annotations?: Labels } | undefined {
  const readers = TOOLS.filter(({ read }) => read(record));
  if (readers.length === 0) return undefined;
  const keys = new Set(ALWAYS);
  // The tools say which they are, by reading them.
  const noting = (marks: Labels): Labels =>
    new Proxy(marks, {
      get: (_, key: string) => {
        keys.add(key);
        return marks[key];
      },
    });
  const noted = { ...record, labels: noting(record.labels), annotations: noting(record.annotations) };
  for (const { read } of readers) read(noted);
  const pick = (marks: Labels): Labels | undefined => {
    const entries = Object.entries(marks).filter(([key]) => keys.has(key));
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return { labels: pick(record.labels), annotations: pick(record.annotations) };
}
