import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { inputEnv } from '@countersign/workflows/rules/playbook';
import { setupSecretsOf } from '../connections/setup-secrets';
import type { Dependencies } from '../service/dependencies';
import type { SetupFolders } from '../workspaces/setup-cache';
import type { Checkout } from '../workspaces/workspaces';
import { runShell, type ShellRun } from './run-shell';
import { withScratch } from './scratch';

/** A private checkout that has been set up, and a scratch home. Both go when the work ends. */
export interface Workplace {
  /** The folder that holds the others. */
  root: string;
  folders: SetupFolders;
  checkout: Checkout;
  /** `null` if the Goal has no setup, or its result came from the cache. */
  setup: ShellRun | null;
}

interface WorkplaceRequest {
  goal: Goal;
  artifact: Artifact | null;
  /** Whether dependencies that an earlier setup installed may stand in for running it. */
  reuseInstalled: boolean;
  signal: AbortSignal;
  onActivity(line: string): void;
}

const setupTimeoutMs = 30 * 60_000;

export function withWorkplace<T>(
  dependencies: Dependencies,
  request: WorkplaceRequest,
  use: (workplace: Workplace) => Promise<T>,
): Promise<T> {
  const { goal, artifact } = request;
  const work = async (root: string): Promise<T> => {
    const folders = { checkout: join(root, 'checkout'), home: join(root, 'home') };
    await mkdir(folders.home);
    const revision = { goalId: goal.id, base: goal.base, artifact };
    const checkout = await dependencies.workspaces.checkout(revision, folders.checkout);
    const setup = await setUp(dependencies, request, folders, checkout);
    return use({ root, folders, checkout, setup });
  };
  // A large checkout takes seconds to remove.
  return withScratch(dependencies, work, { waitsForRemoval: false });
}

async function setUp(
  dependencies: Dependencies,
  { goal, artifact, reuseInstalled, signal, onActivity }: WorkplaceRequest,
  folders: SetupFolders,
  checkout: Checkout,
): Promise<ShellRun | null> {
  const { workspaces, setupCache } = dependencies;
  const { id: goalId, base, submission } = goal;
  const { setup, network: hosts = [] } = submission.workspace ?? {};
  if (!setup) return null;

  const files = await workspaces.listFiles({ goalId, base, artifact });
  const { project } = submission;
  const { connections, lend } = await setupSecretsOf(dependencies, goal, artifact);
  const given = goal.origin && { env: inputEnv(goal.origin) };
  const key = setupCache.keyOf({
    project,
    repository: base.repository,
    setup,
    files,
    connections,
    ...given,
  });
  if (reuseInstalled && (await setupCache.restore(key, folders, 'installed'))) {
    await checkout.markSetup();
    return null;
  }

  await setupCache.restore(key, folders, 'downloads');
  onActivity(`Setting up: ${setup}`);
  const shell = { script: setup, timeoutMs: setupTimeoutMs, hosts, signal };
  const run = await lend(folders, (env) =>
    runShell(dependencies, goal, folders, { ...shell, env }),
  );
  await checkout.markSetup();
  // Only the base fills the cache. On any other tree, setup has run code that an agent wrote.
  if (artifact === null && run.problem === null) await setupCache.store(key, folders, checkout);
  return run;
}
