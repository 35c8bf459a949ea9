import { packList } from './list';

export const packRoutes = { list: packList };
