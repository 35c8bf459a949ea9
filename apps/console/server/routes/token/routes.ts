import { tokenCreate } from './create';
import { tokenList } from './list';
import { tokenRevoke } from './revoke';

export const tokenRoutes = {
  create: tokenCreate,
  list: tokenList,
  revoke: tokenRevoke,
};
