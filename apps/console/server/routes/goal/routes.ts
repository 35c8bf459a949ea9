import { goalCancel } from './cancel';
import { goalList } from './list';
import { goalReplay } from './replay';
import { goalRevert } from './revert';
import { goalRunAgain } from './run-again';
import { goalShow } from './show';
import { goalSubmit } from './submit';
import { goalText } from './text';

export const goalRoutes = {
  cancel: goalCancel,
  list: goalList,
  replay: goalReplay,
  revert: goalRevert,
  runAgain: goalRunAgain,
  show: goalShow,
  submit: goalSubmit,
  text: goalText,
};
