import type { Endpoints } from '../../rest/endpoint';

export const insightEndpoints: Endpoints['insight'] = {
  show: ['GET', '/insights', 'Show adoption, cost, waiting, rework, and arenas against one agent'],
  export: ['GET', '/insights/export', 'Export those figures, with no prompt, content or name'],
};
