import { join } from 'node:path';
import type { Progress } from '../progress';
import { cached, fetchFirst, fromCondaForge } from './cache';
import { findOnPath } from './on-path';

const fromConda = fromCondaForge('bubblewrap', 'bubblewrap');

/** The program, if this machine already has it. */
export function findBubblewrap(): string | null {
  const folder = cached(fromConda);
  return (
    process.env.COUNTERSIGN_BWRAP || findOnPath('bwrap') || (folder && join(folder, 'bin', 'bwrap'))
  );
}

/** `null` where it is not needed or cannot be had. The service runs without it. */
export async function provideBubblewrap(progress: Progress): Promise<string | null> {
  if (process.platform !== 'linux') return null;
  if (!findBubblewrap()) await fetchFirst([fromConda], progress);
  const program = findBubblewrap();
  if (!program) {
    progress(
      'Warning: bubblewrap is missing, so there is no sandbox and only the example agents can ' +
        'run. Install it (`apt install bubblewrap`) and start again.',
    );
  }
  return program;
}
