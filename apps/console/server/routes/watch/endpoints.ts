import type { Endpoints } from '../../rest/endpoint';

export const watchEndpoints: Endpoints['watch'] = {};
