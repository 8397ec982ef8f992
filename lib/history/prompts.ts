import { SETTLE_MS } from '@/lib/graph/context';
import { lruOf } from '@/lib/model/lru';
import type { Moment } from '@/lib/model/history/deletion';
import { factsOf } from '@/lib/model/objects/facts';
import { controllerUidOf, type ObjectRecord } from '@/lib/model/objects/record';

const KEPT = 5_000;
/** A controller acts on what prompts it within this long. */
const PROMPT_MS = 30_000;

/** Apart from the Job's own UID, by which its Pods would take it. */
export function expiryOf(jobUid: string): string {
  return `${jobUid} expires`;
}

/** What has just given a controller reason to delete: a workload was scaled down or changed, or a Job finished. */
export class Prompts {
  /** By the UID of the controller, or by `expiryOf`. `count` is how many deletions it explains. */
  private readonly byUid = lruOf<{ at: number; count: number }>(KEPT);

  note(before: ObjectRecord, after: ObjectRecord, { at }: Moment): void {
    const [was, is] = [factsOf(before, 'workload'), factsOf(after, 'workload')];
    if (!was || !is) return;
    if (is.outcome && !was.outcome) {
      const [cronJob, ttl] = [controllerUidOf(after), is.ttlSecondsAfterFinished];
      if (cronJob !== undefined) this.add(cronJob, at, 1);
      if (ttl !== undefined) this.add(expiryOf(after.uid), at + ttl * 1000, 1);
    } else if (is.replicas < was.replicas) this.add(after.uid, at, was.replicas - is.replicas);
    else if (was.revision !== undefined && is.revision !== was.revision) this.add(after.uid, at, is.replicas);
  }

  /** Whether it explains a deletion at this moment, which uses it up. */
  take(uid: string | undefined, { at }: Moment): boolean {
    const prompt = uid === undefined ? undefined : this.byUid.peek(uid);
    if (!prompt || prompt.count === 0 || at < prompt.at - SETTLE_MS || at > prompt.at + PROMPT_MS)
      return false;
    prompt.count -= 1;
    return true;
  }

  private add(uid: string, at: number, count: number): void {
    const earlier = this.byUid.peek(uid);
    const isPending = earlier && earlier.count > 0 && at < earlier.at + PROMPT_MS;
    this.byUid.set(uid, isPending ? { at: earlier.at, count: earlier.count + count } : { at, count });
  }
}
