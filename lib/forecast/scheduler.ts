import type { Steps } from '@/lib/async/steps';

export type Task = () => void;

/** The share of objects, and of single tasks, that wait until everything quicker has run. */
const SLOW = 0.15;
/** Most tasks cost less than a yield does. */
const TASKS_PER_STEP = 64;

/**
 * Runs tasks in one seeded order. Picking evenly would almost never let a long chain of tasks overtake a single
 * one, as a busy controller does, so some objects and some tasks are put in slower lanes.
 */
export class Scheduler {
  private readonly lanes: Task[][] = [[], [], []];
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b9);
  }

  /** From 0 up to 1, by xorshift. */
  random(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  drawDelay(): 0 | 1 {
    return this.random() < SLOW ? 1 : 0;
  }

  add(task: Task, delay: 0 | 1 = 0): void {
    this.lanes[delay + this.drawDelay()]?.push(task);
  }

  *drain(): Steps {
    for (let task = this.next(), done = 1; task; task = this.next(), done += 1) {
      task();
      if (done % TASKS_PER_STEP === 0) yield;
    }
  }

  private next(): Task | undefined {
    const lane = this.lanes.find((tasks) => tasks.length > 0) ?? [];
    const index = Math.floor(this.random() * lane.length);
    const task = lane[index];
    const last = lane.pop();
    if (last && index < lane.length) lane[index] = last;
    return task;
  }
}
