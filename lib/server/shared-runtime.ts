import type { Runtime } from './runtime';

// The engine and the routes are bundled apart, so a module's state is not shared between them.
const KEY = Symbol.for('ownerscope.runtime');
const shared = globalThis as { [KEY]?: Runtime };

export function shareRuntime(runtime: Runtime): void {
  shared[KEY] = runtime;
}

export function hasRuntime(): boolean {
  return KEY in shared;
}

export function sharedRuntime(): Runtime {
  const runtime = shared[KEY];
  if (!runtime)
    throw new Error('`next start` has no sign-in and no cluster. Start Ownerscope with `npm start`.');
  return runtime;
}
