import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { extract } from 'tar-stream';
import { fromBufferPromise } from 'yauzl';
import { isProblem, messageOf, Problem } from '@/lib/model/errors/problem';
import { type Budget, type Limits, tooLarge } from './limits';
import type { Omissions } from './omissions';
import { binaryFormOf, REFUSAL, textFormOf } from './other-forms';

export type Bytes = AsyncIterable<Uint8Array>;

export interface DumpFile {
  /** From the root of the dump, with archives as folders. */
  path: string;
  bytes: Buffer;
  /** The user named this very file, so it cannot be an unrelated one. */
  isNamed: boolean;
}

interface Place {
  path: string;
  isNamed: boolean;
  layers: number;
}

const HEAD_BYTES = 4096;
/** Logs, which are most of a bundle, are passed over without being read. */
const MAY_HOLD_OBJECTS = /(\.(json|jsonl|ndjson|ya?ml|txt|out|dump|tar|tgz|zip)|^[^.]+)(\.gz)?$/i;
/** As `kubectl get $kind > $kind` leaves them: `deployments.apps`, `widgets.example.com`. */
const NAMED_AS_KIND =
  /^[a-z\d]+\.(apps|batch|policy|autoscaling|[a-z\d.-]+\.(io|com|org|net|dev|sh|aws|run))$/;
const CLUTTER = /(^|\/)(\.[^./]|__MACOSX\/|node_modules\/)/;

const HIDDEN = 'hidden files and folders';
const NO_FILE = 'links and the like, which are not followed';

function whyUnwanted(path: string): string | undefined {
  if (CLUTTER.test(path)) return HIDDEN;
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (MAY_HOLD_OBJECTS.test(name) || NAMED_AS_KIND.test(name)) return undefined;
  return 'logs, or not named as JSON, YAML, text or an archive';
}

/** A file that is not named as JSON or YAML is read only if it begins as the output of `kubectl get -o` does. */
function looksLikeData(path: string, head: Buffer): boolean {
  if (/\.(json|jsonl|ndjson|ya?ml)(\.gz)?$/i.test(path)) return true;
  const text = legacyHookDecode(head);
  return (/\bapiVersion"?:/.test(text) && /\b(items|uid)"?:/.test(text)) || REFUSAL.test(text);
}

/** The first bytes, and the whole stream still to be read. */
async function peek(bytes: Bytes): Promise<{ head: Buffer; all: Bytes }> {
  const iterator = bytes[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* all(): Bytes {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head: head.subarray(0, HEAD_BYTES), all: all() };
}

/** Whoever reads `transform` hears the errors of both. */
function through<Transform>(bytes: Bytes, transform: Transform): Transform {
  pipeline(Readable.from(bytes), transform as NodeJS.WritableStream, () => undefined);
  return transform;
}

/** Finds the text files in a folder, an archive or a stream, within the limits. Nothing is written to disk. */
export class FileFinder {
  private readonly limits: Limits;
  /** Apart, since a file in an archive counts as both. */
  private readonly byteCounts = { unpacked: 0, read: 0 };

  constructor(
    private readonly budget: Budget,
    private readonly omissions: Omissions,
  ) {
    this.limits = budget.limits;
  }

  /** `prefix` begins the path of each file. */
  async *inFolder(folder: string, prefix: string): AsyncGenerator<DumpFile> {
    const entries = await readdir(folder, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name))) {
      const [location, path] = [join(folder, entry.name), prefix + entry.name];
      this.budget.count('files');
      // A link to a folder is not followed, since it may lead in a circle.
      if (entry.isDirectory()) {
        if (CLUTTER.test(`${entry.name}/`)) this.omissions.add('file', HIDDEN, path);
        else yield* this.inFolder(location, `${path}/`);
      } else if (this.wants(entry.name, path)) {
        const stats = await stat(location).catch(() => undefined);
        if (stats?.isFile()) yield* this.inFile(location, path, stats.size, false);
        else this.omissions.add('file', NO_FILE, path);
      }
    }
  }

  async *inFile(location: string, path: string, size: number, isNamed: boolean): AsyncGenerator<DumpFile> {
    const stream = createReadStream(location, { highWaterMark: 2 ** 20 });
    try {
      yield* this.unpack(stream, { path, isNamed, layers: 0 }, size);
    } finally {
      stream.destroy();
    }
  }

  inStream(path: string, bytes: Bytes): AsyncGenerator<DumpFile> {
    return this.unpack(bytes, { path, isNamed: true, layers: 0 });
  }

  /** Goes by the content, since people name files as they like. */
  private async *unpack(bytes: Bytes, place: Place, size = 0): AsyncGenerator<DumpFile> {
    const { path, isNamed, layers } = place;
    if (layers > this.limits.layers) {
      throw new Problem(
        413,
        `${path} is packed more than ${this.limits.layers} layers deep. Unpack it first.`,
      );
    }
    try {
      const { head, all } = await peek(bytes);
      const magic = head.toString('latin1');
      const form = binaryFormOf(magic);
      if (magic.startsWith('\x1f\x8b')) {
        const inflated = this.bounded(through(all, createGunzip({ chunkSize: 2 ** 18 })), path);
        yield* this.unpack(inflated, { ...place, layers: layers + 1 });
      } else if (magic.startsWith('ustar', 257)) {
        yield* this.inTar(all, place);
      } else if (magic.startsWith('PK\x03\x04') || magic.startsWith('PK\x05\x06')) {
        yield* this.inZip(await this.collect(all, path, size), place);
      } else if (form === undefined && (isNamed || looksLikeData(path, head))) {
        const text = await this.collect(all, path, size);
        this.countBytes(text.length, 'read');
        yield { path, bytes: text, isNamed };
      } else {
        this.omissions.add('file', form ?? textFormOf(legacyHookDecode(head)) ?? 'no saved objects', path);
        // An archive goes on only once its entry has been read.
        if (layers > 0) for await (const chunk of all) this.countBytes(chunk.length, 'read');
      }
    } catch (cause) {
      if (isProblem(cause)) throw cause;
      throw new Problem(422, `${path} cannot be read, and may be cut short: ${messageOf(cause)}.`, { cause });
    }
  }

  private async *inTar(bytes: Bytes, archive: Place): AsyncGenerator<DumpFile> {
    for await (const entry of through(bytes, extract())) {
      const { name, size, type } = entry.header;
      const place = within(archive, name);
      this.budget.count('files');
      // Even a file that is passed over has to be inflated.
      this.countBytes(size, 'unpacked');
      if (type !== 'file' && type !== 'directory') this.omissions.add('file', NO_FILE, place.path);
      if (type === 'file' && this.wants(name, place.path)) yield* this.unpack(entry as Bytes, place, size);
      else entry.resume();
    }
  }

  private async *inZip(bytes: Buffer, archive: Place): AsyncGenerator<DumpFile> {
    // The reader fails on an entry that inflates to more than it declares.
    const zip = await fromBufferPromise(bytes, { validateEntrySizes: true });
    for await (const entry of zip.eachEntry()) {
      const { fileName, uncompressedSize } = entry;
      const place = within(archive, fileName);
      this.budget.count('files');
      if (fileName.endsWith('/') || !this.wants(fileName, place.path)) continue;
      this.countBytes(uncompressedSize, 'unpacked');
      if (entry.isEncrypted()) throw new Problem(422, `${archive.path} is encrypted. Unpack it first.`);
      yield* this.unpack(await zip.openReadStreamPromise(entry), place, uncompressedSize);
    }
  }

  private async collect(bytes: Bytes, path: string, declaredSize: number): Promise<Buffer> {
    const { fileBytes } = this.limits;
    if (declaredSize > fileBytes) throw tooLarge(path, fileBytes);
    const chunks: Uint8Array[] = [];
    for await (const chunk of this.bounded(bytes, path, fileBytes)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  private async *bounded(bytes: Bytes, path: string, limit = this.limits.totalBytes): Bytes {
    let size = 0;
    for await (const chunk of bytes) {
      if ((size += chunk.length) > limit) throw tooLarge(path, limit);
      yield chunk;
    }
  }

  private countBytes(size: number, as: 'unpacked' | 'read'): void {
    const { totalBytes } = this.limits;
    if ((this.byteCounts[as] += size) > totalBytes) throw tooLarge('The unpacked dump', totalBytes);
  }

  private wants(name: string, path: string): boolean {
    const why = whyUnwanted(name);
    if (why !== undefined) this.omissions.add('file', why, path);
    return why === undefined;
  }
}

function within(archive: Place, name: string): Place {
  return {
    path: `${archive.path}/${name.replace(/^\.?\//, '')}`,
    isNamed: false,
    layers: archive.layers + 1,
  };
}
