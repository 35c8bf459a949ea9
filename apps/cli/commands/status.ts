import { findHome } from '@countersign/activities/service/home';
import type { PauseView } from '@countersign/workflows/protocol/pause';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { connect } from '../api/client';
import { exitCodes, print } from '../output';
import { resumeCommand } from '../render/budget';
import { describeStatus, serviceStatus } from '../service/status';

export function register(program: Command): void {
  program
    .command('status')
    .description('say how the service is; exits 0 only once it is ready')
    .action(async (_options: unknown, command: Command) => {
      const home = findHome();
      const status = await serviceStatus(home);
      const pauses = status.ready ? await listPauses() : null;
      print(command, { ...status, pauses }, () => {
        const rows = status.processes.map(
          ({ name, pid, ready }) => `  ${name.padEnd(9)} pid ${pid}${ready ? '' : ', starting'}`,
        );
        const paused = (pauses ?? []).map(
          (pause) => `${visibleLine(pause.text)} To go on: ${resumeCommand(pause)}`,
        );
        return [describeStatus(status, home), ...rows, ...paused].join('\n');
      });
      if (!status.ready) process.exitCode = exitCodes.failed;
    });
}

/** `null` for a caller with no valid token, who may still ask whether the service is ready. */
function listPauses(): Promise<PauseView[] | null> {
  return connect()
    .then((api) => api.pause.list.query())
    .catch(() => null);
}
