import { auditExport } from './export';
import { auditList } from './list';
import { auditVerify } from './verify';

export const auditRoutes = { export: auditExport, list: auditList, verify: auditVerify };
