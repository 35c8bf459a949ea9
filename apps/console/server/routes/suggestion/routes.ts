import { suggestionAccept } from './accept';
import { suggestionDismiss } from './dismiss';
import { suggestionList } from './list';

export const suggestionRoutes = {
  accept: suggestionAccept,
  dismiss: suggestionDismiss,
  list: suggestionList,
};
