import { readdirSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Progress } from '../progress';
import { cached, type Download, downloadTimeoutMs, fetchFirst, fromCondaForge } from './cache';
import { findOnPath, isExecutable } from './on-path';

const fromConda = fromCondaForge('Temporal', 'temporalio-cli');

const fromSdk: Download = {
  name: 'temporal-sdk',
  title: "Temporal from its makers' site",
  async install(folder) {
    await mkdir(folder);
    // The SDK downloads a server only in order to start it.
    const { TestWorkflowEnvironment } = await import('@temporalio/testing');
    const started = await TestWorkflowEnvironment.createLocal({
      server: {
        executable: { type: 'cached-download', downloadDir: folder },
        startupTimeout: downloadTimeoutMs,
      },
    });
    await started.teardown();
  },
};

/** The program, if this machine already has it. */
export function findTemporal(): string | null {
  const onPath = findOnPath('temporal');
  if (onPath) return onPath;
  const conda = cached(fromConda);
  if (conda) return join(conda, 'bin', 'temporal');
  const sdk = cached(fromSdk);
  if (!sdk) return null;
  return (
    readdirSync(sdk)
      .map((name) => join(sdk, name))
      .find(isExecutable) ?? null
  );
}

export async function provideTemporal(progress: Progress): Promise<string> {
  if (!findTemporal()) await fetchFirst([fromConda, fromSdk], progress);
  const program = findTemporal();
  if (program) return program;
  throw new CountersignError(
    'unavailable',
    "Temporal's server is not on this machine and could not be fetched. Put the `temporal` " +
      'command on the PATH, or set TEMPORAL_ADDRESS to a running server.',
  );
}
