import { provideTemporal } from '@countersign/cli/service/programs/temporal';
import { showProgress } from '@countersign/cli/service/progress';
import { TestWorkflowEnvironment } from '@temporalio/testing';

/** A real server that keeps nothing. `settings` are its dynamic configuration, as NAME=VALUE. */
export async function startScratchTemporal(settings: string[] = []) {
  return TestWorkflowEnvironment.createLocal({
    server: {
      executable: { type: 'existing-path', path: await provideTemporal(showProgress) },
      log: { format: 'text', level: 'never' },
      extraArgs: ['history.transferProcessorMaxPollRPS=1000', ...settings].flatMap((value) => [
        '--dynamic-config-value',
        value,
      ]),
    },
  });
}
