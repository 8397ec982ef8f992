import { z } from 'zod';
import type { Signals } from './signals';

/** What a controller has said of a deletion that it is holding up. */
export const remarkSchema = z.object({
  from: z.enum(['condition', 'event']),
  reason: z.string(),
  message: z.string(),
});
export type Remark = z.infer<typeof remarkSchema>;

/** Longer than the longest pause between a controller's retries. */
const WARNING_COUNTS_MS = 20 * 60_000;
const MAX_LENGTH = 400;
const ABOUT_DELETION = /delet|terminat|finaliz|uninstall|clean.?up|drain|destroy|teardown|deprovision/i;
const BAD_WHEN_TRUE = /error|fail|degraded|stalled|blocked|paused|deleting|terminating/i;
const GOOD_WHEN_TRUE = /ready|synced|available|healthy|succe|reconciled|drained|completed?$/i;
/** They speak of the object's running, or are Ownerscope's own, and not of its deletion. */
const OTHER_SPEAKERS = ['kubelet', 'default-scheduler', 'ownerscope'];

/** A Warning since the deletion began says most, then a condition about the deletion, then any other complaint. */
export function remarkIn(
  { conditions, events }: Pick<Signals, 'conditions' | 'events'>,
  began: number,
  now: number,
): Remark | undefined {
  const isSince = (at: string | undefined): boolean => at !== undefined && Date.parse(at) >= began - 1000;
  const said = events.filter(
    ({ message, source = '' }) => message !== '' && !OTHER_SPEAKERS.includes(source),
  );
  const warnings = said.filter(({ type }) => type === 'Warning');
  const complaints = conditions.filter(
    ({ type, status, message }) =>
      message &&
      (BAD_WHEN_TRUE.test(type)
        ? status === 'True'
        : status !== 'True' && (GOOD_WHEN_TRUE.test(type) || ABOUT_DELETION.test(type))),
  );
  const [best] = [
    ...warnings.filter(({ at }) => isSince(at)),
    ...complaints.filter(({ type, reason = '', message = '' }) =>
      ABOUT_DELETION.test(`${type} ${reason} ${message}`),
    ),
    ...warnings.filter(({ at }) => now - Date.parse(at) < WARNING_COUNTS_MS),
    ...complaints.filter(({ since }) => since === undefined || isSince(since)),
    ...said.filter(({ at, reason, message }) => isSince(at) && /wait/i.test(`${reason} ${message}`)),
    ...complaints.filter(({ type }) => !type.endsWith('Ready') || type === 'Ready'),
  ];
  if (!best) return undefined;
  const text = (best.message ?? '').replace(/\s+/g, ' ').trim();
  const message = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
  return { from: 'status' in best ? 'condition' : 'event', reason: best.reason ?? best.type, message };
}
