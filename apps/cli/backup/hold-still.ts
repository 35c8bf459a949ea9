import { once } from 'node:events';
import { execa } from 'execa';

// A shell of its own does the thawing, so that it happens even if this process is killed.
const script = 'kill -STOP "$0" || exit; echo; read -r _; kill -CONT "$0"';

/** Freezes a process while `work` runs. Its files are then as a power cut would leave them. */
export async function holdStill<T>(pid: number, work: () => Promise<T>): Promise<T> {
  const holder = execa('/bin/sh', ['-c', script, String(pid)], { detached: true });
  await Promise.race([once(holder.stdout, 'data'), holder]);
  try {
    return await work();
  } finally {
    holder.stdin.end();
    await holder;
  }
}
