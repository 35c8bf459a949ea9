import { receiptKey } from './key';
import { receiptShow } from './show';

export const receiptRoutes = { key: receiptKey, show: receiptShow };
