import { goalCancel } from './cancel';
import { goalGuide } from './guide';
import { goalList } from './list';
import { goalPreflight } from './preflight';
import { goalRead } from './read';
import { goalReplay } from './replay';
import { goalRevert } from './revert';
import { goalRunAgain } from './run-again';
import { goalShow } from './show';
import { goalSubmit } from './submit';
import { goalText } from './text';

export const goalRoutes = {
  cancel: goalCancel,
  guide: goalGuide,
  list: goalList,
  preflight: goalPreflight,
  read: goalRead,
  replay: goalReplay,
  revert: goalRevert,
  runAgain: goalRunAgain,
  show: goalShow,
  submit: goalSubmit,
  text: goalText,
};
