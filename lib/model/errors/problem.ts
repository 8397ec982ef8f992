const BRAND = Symbol.for('ownerscope.problem');

/** An error whose message is meant for the user, with the HTTP status that it answers as. */
export class Problem extends Error {
  readonly [BRAND] = true;
  /** On a 404: the object was seen to be deleted, and is not merely out of sight. */
  readonly deleted?: true;

  constructor(
    readonly status: number,
    message: string,
    options?: ErrorOptions & { deleted?: true },
  ) {
    super(message, options);
    this.deleted = options?.deleted;
  }
}

/** The routes and the engine are bundled apart, so `instanceof` is false between them. */
export function isProblem(error: unknown): error is Problem {
  return typeof error === 'object' && error !== null && BRAND in error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
