import type { Steps } from '@/lib/async/steps';
import { Scheduler, type Task } from './scheduler';

/** The steps of one ordering: those that are due, and those that wait for something to change. */
export class WorkQueue {
  private readonly scheduler: Scheduler;
  /** By UID. A slow object is slow in all its steps. */
  private readonly delays = new Map<string, 0 | 1>();
  private readonly queued = new Map<object | string, Set<string>>();
  private readonly listeners = new Map<string, Task[]>();
  private current: Task | undefined;

  constructor(seed: number) {
    this.scheduler = new Scheduler(seed);
  }

  random(): number {
    return this.scheduler.random();
  }

  add(uid: string, task: Task): void {
    let delay = this.delays.get(uid);
    if (delay === undefined) this.delays.set(uid, (delay = this.scheduler.drawDelay()));
    this.scheduler.add(() => {
      this.current = () => this.add(uid, task);
      task();
    }, delay);
  }

  /** As a controller's work queue, which holds an object only once. */
  enqueue(queue: object | string, uid: string, task: Task): void {
    const uids = this.queued.get(queue) ?? new Set<string>();
    if (uids.has(uid)) return;
    this.queued.set(queue, uids.add(uid));
    this.add(uid, () => {
      uids.delete(uid);
      task();
    });
  }

  /** Calls `listener` once, at the next `signal` of that key. */
  on(key: string, listener: Task): void {
    const listeners = this.listeners.get(key);
    if (listeners) listeners.push(listener);
    else this.listeners.set(key, [listener]);
  }

  /** Takes the present step again at the next `signal` of that key. */
  repeatOn(key: string): void {
    if (this.current) this.on(key, this.current);
  }

  signal(key: string): void {
    const listeners = this.listeners.get(key);
    if (!listeners) return;
    this.listeners.delete(key);
    for (const listener of listeners) listener();
  }

  drain(): Steps {
    return this.scheduler.drain();
  }
}
