/** The API server's time, from the Date header of its answers. It equals the local time unless that is wrong. */
export class ServerClock {
  private offset = 0;

  now(): number {
    return Date.now() + this.offset;
  }

  /** The header has whole seconds and was written between the two local times, so it gives bounds. */
  observe(dateHeader: string | undefined, sentAt: number, receivedAt: number): void {
    const date = Date.parse(dateHeader ?? '');
    if (Number.isNaN(date) || receivedAt < sentAt) return;
    this.offset = Math.min(Math.max(this.offset, date - receivedAt), date + 1000 - sentAt);
  }
}
