import type { Endpoints } from '../../rest/endpoint';

export const insightEndpoints: Endpoints['insight'] = {};
