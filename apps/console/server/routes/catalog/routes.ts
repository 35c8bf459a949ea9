import { catalogList } from './list';
import { catalogOverview } from './overview';
import { catalogSearch, catalogSearchBatch } from './search';
import { catalogShow } from './show';

export const catalogRoutes = {
  overview: catalogOverview,
  search: catalogSearch,
  searchBatch: catalogSearchBatch,
  list: catalogList,
  show: catalogShow,
};
