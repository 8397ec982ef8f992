import { settle } from '@/lib/forecast/settle';
import type { World } from '@/lib/forecast/world';
import type { Overlay } from '@/lib/graph/overlay';
import type { Sentence } from '@/lib/model/text/sentence';
import { atOnce } from '@/lib/async/steps';

/** Keeps the outcome of each action on a dump in an overlay. The dump's own records and history stay as they are. */
export class Rehearsal {
  readonly steps: Sentence[] = [];

  constructor(private readonly rehearsed: Overlay) {}

  /** Where the forecast has a race, it shows one of the ways in which that can end. */
  play(world: World, title: Sentence): void {
    atOnce(settle(world, 0)).overlay.applyTo(this.rehearsed);
    this.steps.push(title);
  }

  reset(): void {
    this.rehearsed.reset();
    this.steps.length = 0;
  }
}
