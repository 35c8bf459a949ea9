import { insightExport } from './export';
import { insightShow } from './show';

export const insightRoutes = { export: insightExport, show: insightShow };
