import { hasRuntime } from '@/lib/server/shared-runtime';

/** Next calls this as it starts. Under a bare `next dev`, nothing has made the runtime that the routes need. */
export async function register(): Promise<void> {
  // Both are constants at build time, which keeps the engine out of the built pages.
  if (process.env.NODE_ENV === 'development' && process.env.NEXT_RUNTIME === 'nodejs') {
    if (hasRuntime()) return;
    const { shareSampleRuntime } = await import('@/lib/cli/sample-runtime');
    await shareSampleRuntime();
  }
}
