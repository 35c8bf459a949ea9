import { settingsShow } from './show';

export const settingsRoutes = { show: settingsShow };
