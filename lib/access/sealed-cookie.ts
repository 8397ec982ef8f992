import { hkdfSync } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { EncryptJWT, jwtDecrypt } from 'jose';
import { Problem } from '@/lib/model/errors/problem';

/** A browser drops a cookie of more than 4,096 bytes, and a long list of groups is more. */
const CHUNK_LENGTH = 3800;
const MAX_CHUNKS = 6;

type Request = Pick<IncomingMessage, 'headers'>;

/** An encrypted, HttpOnly cookie. It carries its own end, and any replica with the secret can read it. */
export class SealedCookie<Content extends object> {
  private readonly name: string;
  private readonly key: Uint8Array;

  constructor(
    name: string,
    secret: string,
    private readonly secure: boolean,
  ) {
    // The prefix keeps a neighbouring subdomain from setting it.
    this.name = secure ? `__Host-${name}` : name;
    this.key = new Uint8Array(hkdfSync('sha256', secret, '', name, 32));
  }

  /** Nothing, if it is absent, altered or past its end. */
  async read(request: Request): Promise<Content | undefined> {
    const sealed = this.chunksIn(request).join('');
    if (!sealed) return undefined;
    return jwtDecrypt<{ content: Content }>(sealed, this.key, { keyManagementAlgorithms: ['dir'] }).then(
      ({ payload }) => payload.content,
      () => undefined,
    );
  }

  /** The `Set-Cookie` values that store it. */
  async write(request: Request, content: Content, lifetime: number): Promise<string[]> {
    const seconds = Math.ceil(lifetime / 1000);
    const sealed = await new EncryptJWT({ content })
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setExpirationTime(`${seconds}s`)
      .encrypt(this.key);
    const chunks = sealed.match(new RegExp(`.{1,${CHUNK_LENGTH}}`, 'g')) ?? [];
    if (chunks.length > MAX_CHUNKS) {
      throw new Problem(403, 'Your groups do not fit in a cookie. Have the provider send fewer of them.');
    }
    return [
      ...chunks.map((chunk, index) => this.header(index, chunk, seconds)),
      ...this.clear(request).slice(chunks.length),
    ];
  }

  /** The `Set-Cookie` values that remove it. */
  clear(request: Request): string[] {
    return this.chunksIn(request).map((_, index) => this.header(index, '', 0));
  }

  private header(index: number, value: string, seconds: number): string {
    const attributes = `Path=/; Max-Age=${seconds}; HttpOnly; SameSite=Lax${this.secure ? '; Secure' : ''}`;
    return `${this.name}.${index}=${value}; ${attributes}`;
  }

  private chunksIn({ headers: { cookie = '' } }: Request): string[] {
    const pairs = cookie.split(/;\s*/);
    const chunks: string[] = [];
    for (;;) {
      const start = `${this.name}.${chunks.length}=`;
      const pair = pairs.find((candidate) => candidate.startsWith(start));
      if (pair === undefined) return chunks;
      chunks.push(pair.slice(start.length));
    }
  }
}
