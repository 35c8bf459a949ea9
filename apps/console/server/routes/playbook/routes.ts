import { playbookList } from './list';
import { playbookRun } from './run';
import { playbookRuns } from './runs';
import { playbookSave } from './save';
import { playbookShow } from './show';

export const playbookRoutes = {
  list: playbookList,
  run: playbookRun,
  runs: playbookRuns,
  save: playbookSave,
  show: playbookShow,
};
