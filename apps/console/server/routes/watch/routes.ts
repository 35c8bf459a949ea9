import { watchAck } from './ack';
import { watchClose } from './close';
import { watchList } from './list';
import { watchMark } from './mark';
import { watchObjects } from './objects';
import { watchProgress } from './progress';
import { watchPush } from './push';
import { watchReplay } from './replay';
import { watchRound } from './round';
import { watchRounds } from './rounds';
import { watchRun } from './run';
import { watchShow } from './show';

export const watchRoutes = {
  ack: watchAck,
  close: watchClose,
  list: watchList,
  mark: watchMark,
  objects: watchObjects,
  progress: watchProgress,
  push: watchPush,
  replay: watchReplay,
  round: watchRound,
  rounds: watchRounds,
  run: watchRun,
  show: watchShow,
};
