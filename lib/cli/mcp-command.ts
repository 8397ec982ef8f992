import { once } from 'node:events';
import { Command } from 'commander';
import { Problem } from '@/lib/model/errors/problem';
import { diagnosisSettingsOf } from '@/lib/server/config-file';
import { Storage, type StorageOptions } from '@/lib/storage/storage';
import { type Reading, readersFor, type ReadOptions, withReadOptions } from './reading';

const HELP = `
It sends the cluster nothing but reads, and only reads from storage. No answer has a manifest.

Examples:
  claude mcp add ownerscope -- ownerscope mcp --context prod
  ownerscope mcp --from support-bundle.tar.gz`;

/** One reading for all calls. After a failure the next call tries again, as when a login has been renewed. */
function shared(read: () => Promise<Reading>): () => Promise<Reading> {
  let reading: Promise<Reading> | undefined;
  return () =>
    (reading ??= read().catch((error: unknown) => {
      reading = undefined;
      throw error;
    }));
}

async function serveMcp(options: ReadOptions & StorageOptions): Promise<void> {
  // A mistake in the flags ends it at once, where whoever sets it up is looking.
  diagnosisSettingsOf(options);
  const [reader, ...others] = readersFor({ ...options, readOnly: true });
  if (!reader || others.length > 0)
    throw new Problem(400, 'An MCP server reads one cluster. Set one up for each context.');
  const [read, storage] = [shared(reader), Storage.forReading(options)];
  // The other commands do not pay for loading the SDK.
  const [{ serveStdio }, { createMcpServer }] = await Promise.all([
    import('@modelcontextprotocol/server/stdio'),
    import('@/lib/mcp/server'),
  ]);
  serveStdio(() => createMcpServer(read, storage));
  // The handshake does not wait for the cluster, and the first call says why it cannot be read.
  read().catch(() => undefined);
  await once(process.stdin, 'end');
  // Its watches would keep it running.
  process.stdout.end(() => process.exit(0));
}

export function mcpCommand(): Command {
  return withReadOptions(new Command('mcp'))
    .description('serve findings, forecasts and runbooks to an agent, read-only, over MCP on stdio')
    .option(
      '--data-dir <folder>',
      'where a server keeps deletions and acceptances (default: your data folder)',
    )
    .option('--database-url <url>', 'or its PostgreSQL')
    .addHelpText('after', HELP)
    .action(serveMcp);
}
