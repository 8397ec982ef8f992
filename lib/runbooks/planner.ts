import type { Steps } from '@/lib/async/steps';
import type { Round } from '@/lib/forecast/world';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { Sentence } from '@/lib/model/text/sentence';
import type { Draft, DraftStep } from './draft';

/** How one type of goal is reached. It is made once for a review, and drafts afresh before each step of the run. */
export interface Planner {
  title: Sentence;
  /** What must be gone in the end. */
  targets: ObjectRecord[];
  /** What a typed confirmation asks for. */
  phrase: string;
  /** The deletions that have begun, as they stand now. */
  underWay(): ObjectRecord[];
  plot(draft: Draft): Steps;
  /** Manual steps for what no forecast shows, such as a stalled collector. They come last. */
  loose(draft: Draft): DraftStep[];
  /** The rounds that the review's forecast covers. */
  foreseen(steps: readonly DraftStep[]): Round[];
  /** What the review says beyond the steps. */
  inventory: { title: string; objects: ObjectRecord[] }[];
  warnings: Sentence[];
}
