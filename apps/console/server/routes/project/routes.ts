import { projectAdd } from './add';
import { projectList } from './list';

export const projectRoutes = {
  add: projectAdd,
  list: projectList,
};
