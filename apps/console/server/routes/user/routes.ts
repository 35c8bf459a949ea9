import { userAdd } from './add';
import { userDisable } from './disable';
import { userEnable } from './enable';
import { userInvite } from './invite';
import { userList } from './list';
import { userSet } from './set';

export const userRoutes = {
  add: userAdd,
  disable: userDisable,
  enable: userEnable,
  invite: userInvite,
  list: userList,
  set: userSet,
};
