import { definitionApply } from './apply';
import { definitionDelete } from './delete';
import { definitionList } from './list';

export const definitionRoutes = {
  apply: definitionApply,
  delete: definitionDelete,
  list: definitionList,
};
