import { fitAgent } from './agent';
import { fitAgents } from './agents';
import { fitOrder } from './order';
import { fitRebuild } from './rebuild';
import { fitTeams } from './teams';

export const fitRoutes = {
  agent: fitAgent,
  agents: fitAgents,
  order: fitOrder,
  rebuild: fitRebuild,
  teams: fitTeams,
};
