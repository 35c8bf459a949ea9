import { serviceStatus } from './status';

export const serviceRoutes = { status: serviceStatus };
