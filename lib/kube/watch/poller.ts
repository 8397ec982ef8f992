import { isDeepStrictEqual } from 'node:util';
import type { LimitFunction } from 'p-limit';
import { pause } from '@/lib/async/waiting';

const INTERVAL = 15_000;

/** Repeats one question, since its answer can change with nothing that a watch would show. */
export class Poller<Answer> {
  isAnswered = false;
  private answer?: Answer;
  private readonly stopped = new AbortController();

  constructor(
    private readonly ask: (signal: AbortSignal) => Promise<Answer | undefined>,
    private readonly deliver: (answer: Answer | undefined) => void,
    inTurn: LimitFunction,
  ) {
    void this.run(inTurn);
  }

  stop(): void {
    this.stopped.abort();
    this.deliver(undefined);
  }

  private async run(inTurn: LimitFunction): Promise<void> {
    const { signal } = this.stopped;
    for (;;) {
      const answer = await inTurn(() => this.ask(signal)).catch(() => undefined);
      if (signal.aborted) return;
      const isNews = !this.isAnswered || !isDeepStrictEqual(answer, this.answer);
      this.isAnswered = true;
      if (isNews) this.deliver((this.answer = answer));
      await pause(INTERVAL * (0.9 + Math.random() / 5), signal);
    }
  }
}
