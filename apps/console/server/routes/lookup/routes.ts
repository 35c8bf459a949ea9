import { lookupFind } from './find';

export const lookupRoutes = { find: lookupFind };
