import type { Endpoints } from '../../rest/endpoint';

export const agentEndpoints: Endpoints['agent'] = {};
