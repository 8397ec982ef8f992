import { Command, Option } from 'commander';
import { checkSettings, type Settings } from '@/lib/server/settings';
import { withSourceOptions, withStorageOptions } from './options';
import {
  cidr,
  clusterName,
  duration,
  hostName,
  issuerUrl,
  origin,
  repeated,
  several,
  wholeNumber,
} from './values';

const EXAMPLES = `
Examples:
  ownerscope                                   the current context, on http://127.0.0.1:3000
  ownerscope --context prod --read-only        look, but write nothing
  ownerscope -n payments -n billing            with rights in two namespaces only
  ownerscope --from support-bundle.tar.gz      a dump instead of a cluster`;

export function serveCommand(): Command {
  return withStorageOptions(withSourceOptions(new Command('serve')).optionsGroup('Storage:'))
    .description('serve the dashboard (the default)')
    .option(
      '--history-limit <number>',
      'records that the history of a cluster may hold',
      wholeNumber(10, 1e9),
      1_000_000,
    )
    .option('--audit-log <file>', 'the API server’s audit log, followed to learn who deleted what')
    .option('--audit-token <text>', 'or take its audit webhook, with this bearer token')
    .optionsGroup('Serving:')
    .option('--host <address>', 'address to listen on', hostName, '127.0.0.1')
    .option('--port <number>', 'port to listen on; 0 takes a free one', wholeNumber(0, 65535), 3000)
    .option('--public-url <url>', 'where users reach it, and the base of shared links', origin)
    .option('--allowed-host <name>', 'another host name to answer to, repeatable', several(hostName))
    .option('--read-only', 'refuse every write to a cluster', false)
    .option(
      '--rate-limit <number>',
      'requests a second for each user; 0 for no limit (default: 100, or 0 on loopback without sign-in)',
      wholeNumber(0, 1_000_000),
    )
    .option('--max-streams <number>', 'open event streams for each user', wholeNumber(1, 100_000), 200)
    .addOption(new Option('--log-format <format>', '(default: text on a terminal)').choices(['json', 'text']))
    .addOption(
      new Option('--log-level <level>', 'debug adds a line for each request')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info'),
    )
    .optionsGroup('For a team:')
    .option('--cluster-name <name>', 'what to call the cluster, in place of its context’s name', clusterName)
    .option('--notify-url <url>', 'a Slack-compatible webhook, told of each new finding and its end')
    .optionsGroup('Sign-in:')
    .addOption(
      new Option('--auth <mode>', 'how users are known').choices(['none', 'proxy', 'oidc']).default('none'),
    )
    .option('--insecure-no-auth', 'listen beyond loopback although nobody signs in', false)
    .option('--trusted-proxy <cidr>', 'where identity headers are believed from, repeatable', several(cidr))
    .option('--oidc-issuer <url>', 'the provider’s issuer', issuerUrl)
    .option('--oidc-client-id <id>', 'the client that is registered there')
    .option('--oidc-client-secret <secret>', 'its secret, unless it is a public client')
    .option('--oidc-scopes <scopes>', 'scopes to ask for, with spaces between', 'openid email profile')
    .option('--oidc-username-claim <claim>', 'the claim that names the user', 'email')
    .option('--oidc-groups-claim <claim>', 'the claim that lists their groups', 'groups')
    .option('--session-secret <secret>', 'encrypts cookies; 32 characters or more, the same on every replica')
    .addOption(
      new Option('--session-ttl <duration>', 'how long a sign-in lasts')
        .argParser(duration)
        .default(duration('8h'), '8h'),
    )
    .option('--user-prefix <prefix>', 'put before each user name, as the cluster does')
    .option('--group-prefix <prefix>', 'put before each group name, as the cluster does')
    .option(
      '--admin-group <name>',
      'may read and delete every incident; with its prefix, repeatable',
      repeated,
    )
    .optionsGroup('Options:')
    .addHelpText('after', EXAMPLES)
    .action(async (settings: Settings) => {
      checkSettings(settings);
      // The other commands do not pay for loading the server.
      const { serve } = await import('@/lib/server/serve');
      await serve(settings);
    });
}
