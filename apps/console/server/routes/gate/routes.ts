import { gateList } from './list';
import { gateShow } from './show';
import { gateSnooze } from './snooze';
import { gateVote } from './vote';

export const gateRoutes = { list: gateList, show: gateShow, snooze: gateSnooze, vote: gateVote };
