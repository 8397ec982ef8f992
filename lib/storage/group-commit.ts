import { setImmediate as nextTurn } from 'node:timers/promises';

/** Bounds how long one commit holds the event loop, and how many parameters one statement has. */
const GROUP_SIZE = 200;

/** Gathers the items that arrive together, or while a commit is under way, into one commit. */
export class GroupCommit<Item> {
  private readonly waiting: { item: Item; outcome: PromiseWithResolvers<undefined> }[] = [];
  private draining: Promise<void> | undefined;

  constructor(private readonly commit: (items: Item[]) => Promise<void>) {}

  /** Settles as the commit that holds the item does. */
  add(item: Item): Promise<void> {
    const outcome = Promise.withResolvers<undefined>();
    this.waiting.push({ item, outcome });
    this.draining ??= this.drain();
    return outcome.promise;
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      await nextTurn();
      const group = this.waiting.splice(0, GROUP_SIZE);
      try {
        await this.commit(group.map(({ item }) => item));
        for (const { outcome } of group) outcome.resolve(undefined);
      } catch (error) {
        // Those behind it would each wait out the same failure.
        for (const { outcome } of [...group, ...this.waiting.splice(0)]) outcome.reject(error);
      }
    }
    this.draining = undefined;
  }
}
