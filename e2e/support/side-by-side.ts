// Cases that each wait out a grace period are played together, by the first of their tests. Each test reports its own.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect, parseArgs } from 'node:util';
import { test, type TestInfo } from '@playwright/test';

/** `index` is the case's place among all, whichever are selected. */
export type Player<Case> = (one: Case, index: number) => Promise<unknown>;

type Failure = Pick<Error, 'message' | 'stack'>;

function pathOf({ titlePath }: TestInfo, title: string): string {
  return [...titlePath.slice(0, -1), title].join(' ');
}

/** Outcomes are files, since Playwright replaces the worker after each failure. It empties this folder before a run. */
function outcomeFile(info: TestInfo, title: string): string {
  const name = createHash('sha1').update(`${info.repeatEachIndex} ${pathOf(info, title)}`);
  const folder = join(info.project.outputDir, '.outcomes');
  mkdirSync(folder, { recursive: true });
  return join(folder, name.digest('hex'));
}

/** A guess, as a worker is not told. A case that it leaves out wrongly is played when its own test comes. */
function isSelected(info: TestInfo, title: string): boolean {
  const options = { grep: { type: 'string', short: 'g' } } as const;
  const { grep = '' } = parseArgs({ args: info.config.argv, options, strict: false }).values;
  return title === info.title || new RegExp(String(grep), 'i').test(pathOf(info, title));
}

function failureOf({ message, stack, cause }: Error): Failure {
  return { message: cause ? `${message}\n${inspect(cause)}` : message, stack };
}

/**
 * The body of the test that has a case's title. Unless that case has been played, `stage` sets up what the cases share,
 * and this one and those after it are played. All end within this test, since `expect.poll` gives up in silence after it.
 */
export async function reportCase<Case>(
  cases: Record<string, Case>,
  stage: () => Promise<Player<Case>>,
): Promise<void> {
  const info = test.info();
  const own = outcomeFile(info, info.title);
  if (!existsSync(own)) {
    const titles = Object.keys(cases);
    const due = titles.slice(titles.indexOf(info.title)).filter((title) => isSelected(info, title));
    const staged = stage();
    await Promise.all(
      due.map(async (title) => {
        const playing = staged.then((play) =>
          test.step(title, () => play(cases[title]!, titles.indexOf(title))),
        );
        writeFileSync(outcomeFile(info, title), JSON.stringify(await playing.then(() => null, failureOf)));
      }),
    );
  }
  const failure = JSON.parse(readFileSync(own, 'utf8')) as Failure | null;
  // So that a retry plays it again.
  rmSync(own);
  if (failure) throw Object.assign(new Error(), failure);
}
