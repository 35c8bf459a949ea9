import { rm } from 'node:fs/promises';
import { makeRepository } from '../../harness/repository';
import { compare, nowMs, type Row } from '../timing';
import { ANSWER_FILES, type Scene } from './scene';

const FILES = 50_000;
/** The check's on the base, the agent's, and the check's on its work. */
const CHECKOUTS = 3;

export async function measureLargeRepository({ timeGoal }: Scene): Promise<Row[]> {
  const files = Array.from({ length: FILES }, (_, number) => [
    `lib/${number % 50}/${number % 1000}/file-${number}.txt`,
    `This is the file number ${number}.\n`.repeat(20),
  ]);
  const repository = await makeRepository({ ...Object.fromEntries(files), ...ANSWER_FILES });
  await repository.git('gc', '--quiet');

  async function timeWorktree(): Promise<number> {
    const path = `${repository.path}-worktree`;
    const fromMs = nowMs();
    await repository.git('worktree', 'add', '--quiet', '--detach', path);
    const tookMs = nowMs() - fromMs;
    await rm(path, { recursive: true });
    await repository.git('worktree', 'prune');
    return tookMs;
  }

  try {
    const goal = () => timeGoal({ workspace: { git: repository.path } });
    const [ours, one] = await compare({ runs: 3, warmUps: 1 }, goal, timeWorktree);
    const [what, against] = ['A Goal on 50,000 files', `${CHECKOUTS} of git worktree add`];
    return [{ what, unit: 'ms', ours, against, theirs: CHECKOUTS * one, target: 3 }];
  } finally {
    await repository.remove();
  }
}
