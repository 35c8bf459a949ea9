import { mkdir, mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSecrets } from '@countersign/activities/secrets/secrets';
import { homeAt } from '@countersign/activities/service/home';
import { newId } from '@countersign/activities/service/ids';
import { createWorkspaces } from '@countersign/activities/workspaces/create-workspaces';
import { removeFolder } from '@countersign/activities/workspaces/folders';
import { Submission } from '@countersign/workflows/protocol/goal';
import { execa } from 'execa';
import { freshDatabase } from './database';
import { makeRepository } from './repository';

export type Workbench = Awaited<ReturnType<typeof openWorkbench>>;

/** Real workspaces on a database and a data folder of their own, with a shell as the agent. */
export async function openWorkbench() {
  const { db, drop } = await freshDatabase();
  const root = await realpath(await mkdtemp(join(tmpdir(), 'countersign-workbench-')));
  const home = homeAt(join(root, 'data'));
  const env = { PATH: process.env.PATH, HOME: join(root, 'user'), GIT_CONFIG_NOSYSTEM: '1' };
  await mkdir(env.HOME);
  const secrets = createSecrets(env);
  const workspaces = createWorkspaces({ home, db, secrets, env });
  const leftovers = [root];

  const newPath = () => join(root, newId('folder'));

  async function sh(cwd: string, script: string) {
    return (await execa('sh', ['-ec', script], { cwd, env, extendEnv: false, input: '' })).stdout;
  }

  async function repository(files: Record<string, string>) {
    const made = await makeRepository(files);
    leftovers.push(made.path);
    return made;
  }

  async function freeze(source: Parameters<typeof workspaces.freeze>[1]) {
    const goalId = newId('goal');
    return { goalId, base: await workspaces.freeze(goalId, source), artifact: null };
  }

  async function checkOut(revision: Parameters<typeof workspaces.checkout>[0]) {
    const folder = newPath();
    const checkout = await workspaces.checkout(revision, folder);
    return { ...checkout, folder, sh: (script: string) => sh(folder, script) };
  }

  /** A Goal on `source`, and the Artifact that `script` makes of its base. */
  async function deliver(source: Parameters<typeof freeze>[0], script: string) {
    const revision = await freeze(source);
    const checkout = await checkOut(revision);
    await checkout.sh(script);
    const snapshot = await checkout.snapshot();
    if (snapshot.kind === 'refused') throw new Error(snapshot.problem);
    const { goalId: id, base } = revision;
    const submission = Submission.parse({ kind: 'goal', title: 'Fix the range' });
    return {
      goal: { id, base, submission, submittedAt: '2026-01-02T03:04:05.000Z' },
      artifact: { ...snapshot, baseTree: base.tree },
    };
  }

  async function close() {
    await drop();
    for (const folder of leftovers) await removeFolder(folder);
  }

  const tools = { newPath, sh, repository, freeze, checkOut, deliver, close };
  return { db, home, env, secrets, workspaces, ...tools };
}
