import type { StreamEvents } from '@/lib/model/api/stream';
import type { Feed, Latest } from './feed';

const INVALIDATIONS = ['findings', 'focus', 'objects'] as const;
/** Sent at once, because the headers wait for the first chunk. */
const GREETING = 'retry: 1000\n\n';

/** One client's place in a feed. Nothing is queued for it, so one that stops reading costs nothing. */
export class Subscription {
  readonly body: ReadableStream<Uint8Array>;
  private readonly sent: Partial<Latest>;
  private wake?: () => void;
  private controller?: ReadableStreamDefaultController<Uint8Array>;

  /** An event's id is the revisions that the client has by then, so resuming needs no log of events. */
  constructor(
    readonly feed: Pick<Feed, 'latest' | 'listeners'>,
    lastEventId: string,
    private readonly onEnd: () => void,
  ) {
    const [findings, focus, objects] = lastEventId.split('.').map((part) => /^[\w-]{1,40}$/.exec(part)?.[0]);
    this.sent = { findings, focus, objects };
    feed.listeners.add(this.listener);
    this.body = new ReadableStream({
      start: (controller) => {
        this.controller = controller;
        controller.enqueue(Buffer.from(GREETING));
      },
      pull: () => this.sendNext(),
      cancel: () => this.release(),
    });
  }

  end(): void {
    this.controller?.close();
    this.release();
  }

  private readonly listener = (): void => this.wake?.();

  private release(): void {
    if (!this.controller) return;
    this.controller = undefined;
    this.feed.listeners.delete(this.listener);
    this.wake?.();
    this.onEnd();
  }

  private async sendNext(): Promise<void> {
    let text = this.missed();
    while (this.controller && !text) {
      await new Promise<void>((resolve) => (this.wake = resolve));
      text = this.missed();
    }
    this.controller?.enqueue(Buffer.from(text));
  }

  private missed(): string {
    const { latest } = this.feed;
    if (!latest) return '';
    let text = this.sent.status === latest.status ? '' : this.event('status', latest.status);
    this.sent.status = latest.status;
    for (const name of INVALIDATIONS) {
      if (this.sent[name] === latest[name]) continue;
      this.sent[name] = latest[name];
      text += this.event(name, { revision: latest[name] });
    }
    return text;
  }

  private event<Name extends keyof StreamEvents>(name: Name, data: StreamEvents[Name]): string {
    const id = INVALIDATIONS.map((change) => this.sent[change] ?? '').join('.');
    return `id: ${id}\nevent: ${name}\ndata: ${JSON.stringify(data)}\n\n`;
  }
}
