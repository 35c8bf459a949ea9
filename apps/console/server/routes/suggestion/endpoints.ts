import type { Endpoints } from '../../rest/endpoint';

export const suggestionEndpoints: Endpoints['suggestion'] = {
  list: ['GET', '/suggestions', 'List what Watches suggest, the newest first'],
  accept: ['POST', '/suggestions/{id}/accept', "Open a suggestion's change gate"],
  dismiss: ['POST', '/suggestions/{id}/dismiss', 'Dismiss a suggestion'],
};
