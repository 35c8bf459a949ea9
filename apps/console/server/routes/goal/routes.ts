import { goalCancel } from './cancel';
import { goalList } from './list';
import { goalRevert } from './revert';
import { goalRunAgain } from './run-again';
import { goalShow } from './show';
import { goalSubmit } from './submit';
import { goalText } from './text';

export const goalRoutes = {
  cancel: goalCancel,
  list: goalList,
  revert: goalRevert,
  runAgain: goalRunAgain,
  show: goalShow,
  submit: goalSubmit,
  text: goalText,
};
