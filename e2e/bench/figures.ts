import { formatCount } from '@/lib/model/text/sentence';

/** One row of the results. Without a target, it is there to be compared with. */
export interface Figure {
  what: string;
  measured: string;
  target?: string;
  isMet?: boolean;
}

export function percentile(samples: readonly number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))]!;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 0.5);
}

/** In milliseconds. */
export async function timed(task: () => unknown): Promise<number> {
  const began = performance.now();
  await task();
  return performance.now() - began;
}

export const whole = (value: number) => formatCount(Math.round(value));
export const milliseconds = (value: number) => `${whole(value)} ms`;
export const seconds = (value: number) => `${(value / 1000).toFixed(1)} s`;
export const megabytes = (bytes: number) => `${whole(bytes / 1e6)} MB`;
export const ratio = (value: number) => `${value.toFixed(1)}×`;

export function atMost(
  what: string,
  value: number,
  limit: number,
  format: (value: number) => string,
  note = '',
): Figure {
  return {
    what,
    measured: format(value) + (note && ` (${note})`),
    target: `at most ${format(limit)}`,
    isMet: value <= limit,
  };
}

export function tableOf(figures: readonly Figure[]): string {
  const rows = figures.map(
    ({ what, measured, target = '', isMet }) =>
      `| ${what} | ${measured} | ${target}${isMet === false ? ': **missed**' : ''} |`,
  );
  return ['| What | Measured | Target |', '| --- | --- | --- |', ...rows].join('\n');
}

export function p95(what: string, samples: number[], limit: number): Figure {
  return atMost(
    `${what}, p95`,
    percentile(samples, 0.95),
    limit,
    milliseconds,
    `median ${milliseconds(median(samples))}`,
  );
}
