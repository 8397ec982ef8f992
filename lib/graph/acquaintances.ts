import { type Acquaintance, acquaintanceKey } from '@/lib/model/controllers/acquaintance';
import { type Announce, topic } from './topics';

/** What has been learned of controllers while they ran. It outlives them. */
export class Acquaintances {
  private readonly byKey = new Map<string, Acquaintance>();
  private readonly listeners = new Set<(acquaintance: Acquaintance) => void>();

  constructor(private readonly announce: Announce) {}

  /** Hears each one as it is learned, but not those given to `restore`. */
  subscribe(listener: (acquaintance: Acquaintance) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  get(key: string): Acquaintance | undefined {
    return this.byKey.get(key);
  }

  all(): Acquaintance[] {
    return [...this.byKey.values()];
  }

  learn(acquaintance: Acquaintance): void {
    this.restore(acquaintance);
    for (const listener of this.listeners) listener(acquaintance);
  }

  /** Takes back a stored one, unless a later is known. */
  restore(acquaintance: Acquaintance): void {
    const key = acquaintanceKey(acquaintance);
    if ((this.byKey.get(key)?.at ?? -Infinity) > acquaintance.at) return;
    this.byKey.set(key, acquaintance);
    this.announce(topic.acquaintance(key));
    this.announce(topic.acquaintances);
  }
}
