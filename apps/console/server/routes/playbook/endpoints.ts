import type { Endpoints } from '../../rest/endpoint';

export const playbookEndpoints: Endpoints['playbook'] = {};
