import type { Omission } from '@/lib/model/source/dump-report';

/** Counts what a reading passes over, by its reason. */
export class Omissions {
  /** The first that may be hiding objects of any kind, so that the dump cannot be declared whole. */
  blinding?: Omission;
  private readonly byReason = new Map<string, Omission>();

  get all(): Omission[] {
    return [...this.byReason.values()];
  }

  add(unit: Omission['unit'], why: string, path?: string, count = 1): Omission {
    const omission = this.byReason.get(unit + why) ?? { unit, count: 0, why, path };
    omission.count += count;
    this.byReason.set(unit + why, omission);
    return omission;
  }

  addBlinding(unit: Omission['unit'], why: string, path: string): void {
    const omission = this.add(unit, why, path);
    this.blinding ??= omission;
  }
}
