import { definitionAll } from './all';
import { definitionApply } from './apply';
import { definitionDelete } from './delete';
import { definitionList } from './list';
import { definitionRead } from './read';

export const definitionRoutes = {
  all: definitionAll,
  apply: definitionApply,
  delete: definitionDelete,
  list: definitionList,
  read: definitionRead,
};
