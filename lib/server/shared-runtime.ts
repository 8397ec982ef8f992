import type { Runtime } from './runtime';

// The engine and the routes are bundled apart, so a module's state is not shared between them.
const KEY = Symbol.for('ownerscope.runtime');
const shared = globalThis as { [KEY]?: Runtime };

export function shareRuntime(runtime: Runtime): void {
  shared[KEY] = runtime;
}

export function sharedRuntime(): Runtime {
  const runtime = shared[KEY];
  if (!runtime) throw new Error('Start Ownerscope with `npm start` or `npm run dev`, not with `next`.');
  return runtime;
}
