import { z } from 'zod';
import { findingSchema } from '@/lib/model/diagnosis/finding';
import { pastFindingSchema } from '@/lib/model/diagnosis/past-finding';
import { describeMistakes, FIRST_MISTAKE_ONLY } from '@/lib/model/errors/mistakes';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import { readUserFile } from '@/lib/server/user-file';

const earlierSchema = pastFindingSchema.extend({
  namespaceCount: findingSchema.shape.namespaceCount,
  cluster: z.string().optional(),
});
export type Earlier = z.infer<typeof earlierSchema>;

const scanSchema = z.object({
  items: z.array(earlierSchema),
  clusters: z.array(z.object({ name: z.string(), uid: z.string().optional() })).min(1),
});

export interface EarlierCluster {
  name: string;
  uid?: string;
  findings: Earlier[];
}

function whyNotJson(text: string, error: unknown): string {
  if (text.trim() === '')
    return 'is empty. A shell empties a file that output is sent to before the scan reads it';
  if (/^Reading .*\n/.test(text))
    return 'begins with the scan’s messages, so standard error was saved with it';
  return `is not JSON (${messageOf(error)})`;
}

/** The clusters of an earlier `scan -o json`. Throws a `Problem` that names what is wrong with the file. */
export function readBaseline(file: string): EarlierCluster[] {
  const refusal = (why: string): Problem =>
    new Problem(400, `The --baseline file ${file} ${why}. Make one with \`ownerscope scan -o json > FILE\`.`);
  const text = readUserFile(file, '--baseline');
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw refusal(whyNotJson(text, error));
  }
  const { success, data, error } = scanSchema.safeParse(json, FIRST_MISTAKE_ONLY);
  if (!success) throw refusal(`is not a scan (${describeMistakes(error)})`);
  const { items, clusters } = data;
  const isIn = ({ cluster }: Earlier, name: string): boolean => clusters.length === 1 || cluster === name;
  const stray = items.findIndex((item) => !clusters.some(({ name }) => isIn(item, name)));
  if (stray >= 0) throw refusal(`has several clusters, and items[${stray}].cluster names none of them`);
  return clusters.map((cluster) => ({
    ...cluster,
    findings: items.filter((item) => isIn(item, cluster.name)),
  }));
}
