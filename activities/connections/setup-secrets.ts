import { lstat, readFile, rm, writeFile } from 'node:fs/promises';
import type { Transaction } from '@countersign/prisma/client';
import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { listed } from '@countersign/workflows/rules/wording';
import { execa } from 'execa';
import { type Secrets, spellingsOf } from '../secrets/secrets';
import { isReadBySetup, type SetupFolders } from '../workspaces/setup-cache';
import { connectionsOf } from './of-goal';

export interface SetupSecrets {
  /** For the setup cache's key: what one connection fetched is not for a Goal that lacks it. */
  connections: string[];
  /** Runs setup with the variables, and then wipes their values from what it left behind. */
  lend<Run extends { output: string }>(
    folders: SetupFolders,
    run: (env: Record<string, string>) => Promise<Run>,
  ): Promise<Run>;
}

/** The `setupEnv` of the Goal's connections, for its setup on the base or on an Artifact's tree. */
export async function setupSecretsOf(
  { db, secrets }: { db: Transaction; secrets: Secrets },
  goal: Goal,
  artifact: Artifact | null,
): Promise<SetupSecrets> {
  const lenders = (await connectionsOf(db, goal)).filter(({ setupEnv }) => setupEnv);
  const env: Record<string, string> = {};
  for (const { name, setupEnv = {} } of lenders) {
    for (const [variable, reference] of Object.entries(setupEnv)) {
      env[variable] = await secrets.resolve(reference, `The connection "${name}"`);
    }
  }
  const setup = goal.submission.workspace?.setup ?? '';
  // Whoever writes an install script, or names the registry, decides where a secret goes.
  const edited = (artifact?.files ?? [])
    .map(({ path }) => path)
    .filter((path) => isReadBySetup(setup, path));

  return {
    connections: lenders.map(({ name }) => name),
    async lend(folders, run) {
      if (lenders.length === 0) return run({});
      if (edited.length > 0) {
        const result = await run({});
        const note = `Setup ran without ${Object.keys(env).join(', ')}, since the agent changed ${listed(edited, 5)}, which it reads.`;
        return { ...result, output: `${result.output}\n${note}` };
      }
      const result = await run(env);
      await wipe(folders, Object.values(env).flatMap(spellingsOf));
      return result;
    },
  };
}

/** Setup may have written a secret down, as in `~/.npmrc`, where the agent and the cache come next. */
async function wipe({ checkout, home }: SetupFolders, spellings: string[]): Promise<void> {
  if (spellings.length === 0) return;
  // grep takes a pattern a line. The longest line of a key is one that few other files have.
  const longestLine = (text: string): string =>
    text.split('\n').reduce((a, b) => (b.length > a.length ? b : a));
  const found = await execa('grep', ['-rlF', '--null', '-f', '-', checkout, home], {
    input: spellings.map(longestLine).join('\n'),
    env: { LC_ALL: 'C' },
    reject: false,
  });
  if (found.exitCode !== 0 && found.exitCode !== 1) {
    throw new Error(`What setup left could not be searched for its secrets: ${found.stderr}`);
  }
  const raw = spellings.map((spelling) => Buffer.from(spelling).toString('latin1'));
  for (const path of found.stdout.split('\0').slice(0, -1)) {
    const stats = await lstat(path);
    if (!stats.isFile()) continue;
    const before = await readFile(path, 'latin1');
    const after = raw.reduce((text, one) => text.replaceAll(one, 'x'.repeat(one.length)), before);
    await rm(path);
    await writeFile(path, after, { encoding: 'latin1', mode: stats.mode });
  }
}
