/** Most keys are owners with a few dependents, and a list of those takes a third of the memory of a set. */
const LONGEST_LIST = 16;
const NO_UIDS: ReadonlySet<string> = new Set();

/** UIDs by key, in the order of their arrival. A key lasts as long as it has one. */
export class UidIndex {
  private readonly groups = new Map<string, readonly string[] | Set<string>>();

  has(key: string): boolean {
    return this.groups.has(key);
  }

  keys(): string[] {
    return [...this.groups.keys()];
  }

  get(key: string): ReadonlySet<string> {
    const group = this.groups.get(key);
    if (!group) return NO_UIDS;
    return group instanceof Set ? group : new Set(group);
  }

  /** Says whether the key is new. */
  add(key: string, uid: string): boolean {
    const group = this.groups.get(key);
    if (!group) this.groups.set(key, [uid]);
    else if (group instanceof Set) group.add(uid);
    else if (!group.includes(uid)) {
      // Unlike `push`, `concat` leaves no room to grow.
      this.groups.set(key, group.length < LONGEST_LIST ? group.concat(uid) : new Set(group).add(uid));
    }
    return !group;
  }

  /** Says whether the key went with it. */
  delete(key: string, uid: string): boolean {
    const group = this.groups.get(key);
    if (group instanceof Set) return group.delete(uid) && group.size === 0 && this.groups.delete(key);
    if (!group?.includes(uid)) return false;
    if (group.length === 1) return this.groups.delete(key);
    this.groups.set(key, group.toSpliced(group.indexOf(uid), 1));
    return false;
  }
}
