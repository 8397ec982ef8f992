import type { Command, Option } from 'commander';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import { repeated, several } from './values';

function switchValue(text: string): boolean {
  if (/^(true|yes|on|1)$/i.test(text)) return true;
  if (/^(false|no|off|0)$/i.test(text)) return false;
  throw new Error('Give true or false.');
}

function valueOf(option: Option, text: string): unknown {
  if (option.negate) return !switchValue(text);
  if (option.isBoolean()) return switchValue(text);
  // A variable cannot be repeated, so there a comma always parts two values.
  if (option.parseArg === repeated) return several()(text);
  return option.parseArg ? option.parseArg<unknown>(text, undefined) : text;
}

/** Fills in the flags that were not given. Commander's own fallback would take `false` for true. */
export function applyEnvironment(command: Command, env: NodeJS.ProcessEnv): void {
  for (const option of command.options) {
    const variable = `OWNERSCOPE_${option.name().replaceAll('-', '_').toUpperCase()}`;
    const text = env[variable];
    if (!text || command.getOptionValueSource(option.attributeName()) === 'cli') continue;
    // Kubernetes sets this one in every Pod beside a Service named ownerscope.
    if (variable === 'OWNERSCOPE_PORT' && text.startsWith('tcp://')) continue;
    try {
      command.setOptionValueWithSource(option.attributeName(), valueOf(option, text), 'env');
    } catch (cause) {
      throw new Problem(400, `${variable} value '${text}' is invalid. ${messageOf(cause)}`, { cause });
    }
  }
}
