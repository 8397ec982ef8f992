import { createHash } from 'node:crypto';

/** The same seed always throws the same numbers. */
export class Dice {
  private throws = 0;

  constructor(private readonly seed: string) {}

  below(limit: number): number {
    const digest = createHash('sha256').update(`${this.seed} ${this.throws++}`).digest();
    return digest.readUInt32BE() % limit;
  }

  percent(chance: number): boolean {
    return this.below(100) < chance;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }
}
