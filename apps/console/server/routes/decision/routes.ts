import { decisionExport } from './export';
import { decisionList } from './list';

export const decisionRoutes = { export: decisionExport, list: decisionList };
