import { gateInbox } from './inbox';
import { gateList } from './list';
import { gateOverride } from './override';
import { gateShow } from './show';
import { gateSnooze } from './snooze';
import { gateVote } from './vote';

export const gateRoutes = {
  inbox: gateInbox,
  list: gateList,
  override: gateOverride,
  show: gateShow,
  snooze: gateSnooze,
  vote: gateVote,
};
