const BITS_LOG = 14;
/** Every run of this many characters is noted, and of one more. */
const SHORTEST = 3;

function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - BITS_LOG);
}

function hashOf(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}

/** A Bloom filter, sized for a few hundred names. It can say yes in error, but never no. */
export class TextFilter {
  private readonly bits = new Int32Array(2 ** BITS_LOG / 32);

  addWhole(text: string): void {
    this.set(hashOf(text));
  }

  mayHaveWhole(text: string): boolean {
    return this.has(hashOf(text));
  }

  /** A run is known by the low bytes of its characters, of which one number holds four. */
  addParts(text: string): void {
    for (let at = 0, run = 0; at < text.length; at++) {
      run = (run << 8) | (text.charCodeAt(at) & 0xff);
      if (at >= SHORTEST - 1) this.set(run & 0xffffff);
      if (at >= SHORTEST) this.set(run);
    }
  }

  /** Whether it may be a part of a text that `addParts` was given. */
  mayHavePart(text: string): boolean {
    for (let at = 0, run = 0; at < text.length; at++) {
      run = (run << 8) | (text.charCodeAt(at) & 0xff);
      if (at >= SHORTEST - 1 && !this.has(run)) return false;
    }
    return true;
  }

  private set(hash: number): void {
    const slot = slotOf(hash);
    this.bits[slot >>> 5] = (this.bits[slot >>> 5] ?? 0) | (1 << slot);
  }

  private has(hash: number): boolean {
    const slot = slotOf(hash);
    return ((this.bits[slot >>> 5] ?? 0) & (1 << slot)) !== 0;
  }
}
