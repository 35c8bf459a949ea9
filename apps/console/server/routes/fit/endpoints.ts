import type { Endpoints } from '../../rest/endpoint';

export const fitEndpoints: Endpoints['fit'] = {};
