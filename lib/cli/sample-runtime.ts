import { Runtime } from '@/lib/server/runtime';
import type { Settings } from '@/lib/server/settings';
import { shareRuntime } from '@/lib/server/shared-runtime';
import { serveCommand } from './serve-command';

/**
 * For a bare `next dev`, which listens on every address and checks no Host header. So it gets the recorded sample
 * and a data folder of its own, and never a kubeconfig.
 */
export async function shareSampleRuntime(): Promise<void> {
  const settings = { ...serveCommand().opts<Settings>(), dataDir: '.next/dev/ownerscope' };
  const runtime = new Runtime(settings, () => ({ caller: { admin: true }, client: 'developer' }));
  await runtime.storage.open();
  await runtime.dumps.addSample();
  runtime.clusters.setup = {
    state: 'misconfigured',
    message: '`next dev` shows a recorded sample.',
    advice: 'Run `npm run dev` to develop against a cluster.',
  };
  shareRuntime(runtime);
}
