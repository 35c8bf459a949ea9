import { policyList } from './list';
import { policyTest } from './test';

export const policyRoutes = { list: policyList, test: policyTest };
