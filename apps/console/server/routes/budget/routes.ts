import { budgetDays } from './days';
import { budgetList } from './list';
import { budgetQueue } from './queue';

export const budgetRoutes = { days: budgetDays, list: budgetList, queue: budgetQueue };
