import lockfile from 'proper-lockfile';

const retryMs = 200;
/** Long enough for another process to finish a download. */
const waitMs = 30 * 60_000;

/** One process at a time for `path`. A lock whose holder died lapses after ten seconds. */
export async function withLock<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  for (let waitedMs = 0; ; waitedMs += retryMs) {
    const release = await lockfile
      .lock(path, { realpath: false, stale: 10_000 })
      .catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ELOCKED' || waitedMs >= waitMs) throw error;
      });
    if (release) return work().finally(release);
    await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
}
