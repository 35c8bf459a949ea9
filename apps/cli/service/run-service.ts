import type { Home } from '@countersign/activities/service/home';
import { type Claim, claimHome } from './claim';
import { choosePort } from './ports';
import { showProgress } from './progress';
import { startService } from './start-service';
import { urlAt } from './state';
import { createSupervisor } from './supervisor';

export interface Running {
  url: string;
  /** No Goal has ever been submitted. */
  fresh: boolean;
}

const claimCheckMs = 2_000;

/** Runs the service until it is told to stop. However this ends, no child is left. */
export async function runService(
  home: Home,
  askedPort: number | undefined,
  onReady: (running: Running) => Promise<void>,
): Promise<void> {
  const claim = await claimHome(home, 'starting');
  const supervisor = createSupervisor(home, claim, showProgress);
  const stopRequest = untilToldToStop(claim);

  async function start(): Promise<string> {
    const port = await choosePort(askedPort, claim.state().port);
    const { fresh } = await startService({ home, port, supervisor, progress: showProgress });
    claim.update({ phase: 'running', port });
    await onReady({ url: urlAt(port), fresh });
    return stopRequest;
  }

  try {
    showProgress(await Promise.race([stopRequest, start()]));
  } finally {
    await supervisor.stop();
  }
}

/** Resolves to what to tell the user. */
function untilToldToStop(claim: Claim): Promise<string> {
  return new Promise((resolve) => {
    // Not `once`: npm passes on the terminal's Ctrl-C, and that second one must not kill us.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      process.on(signal, () => resolve('Stopping'));
    }
    // After a hang-up the terminal is gone, and writing to it must not cut the stop short.
    process.stderr.on('error', () => {});
    // Without its state file, `down` could never find this service.
    setInterval(() => {
      if (!claim.isHeld()) resolve('The data folder is gone. Stopping');
    }, claimCheckMs).unref();
  });
}
