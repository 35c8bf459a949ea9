import type { Endpoints } from '../../rest/endpoint';

export const suggestionEndpoints: Endpoints['suggestion'] = {};
