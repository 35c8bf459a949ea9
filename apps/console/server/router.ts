import { agentRoutes } from './routes/agent/routes';
import { auditRoutes } from './routes/audit/routes';
import { authRoutes } from './routes/auth/routes';
import { blobRoutes } from './routes/blob/routes';
import { budgetRoutes } from './routes/budget/routes';
import { catalogRoutes } from './routes/catalog/routes';
import { decisionRoutes } from './routes/decision/routes';
import { definitionRoutes } from './routes/definition/routes';
import { deliveryRoutes } from './routes/delivery/routes';
import { fitRoutes } from './routes/fit/routes';
import { gateRoutes } from './routes/gate/routes';
import { goalRoutes } from './routes/goal/routes';
import { insightRoutes } from './routes/insight/routes';
import { lookupRoutes } from './routes/lookup/routes';
import { packRoutes } from './routes/pack/routes';
import { pauseRoutes } from './routes/pause/routes';
import { playbookRoutes } from './routes/playbook/routes';
import { policyRoutes } from './routes/policy/routes';
import { projectRoutes } from './routes/project/routes';
import { receiptRoutes } from './routes/receipt/routes';
import { serviceRoutes } from './routes/service/routes';
import { settingsRoutes } from './routes/settings/routes';
import { suggestionRoutes } from './routes/suggestion/routes';
import { tokenRoutes } from './routes/token/routes';
import { userRoutes } from './routes/user/routes';
import { watchRoutes } from './routes/watch/routes';
import { router } from './trpc';

export const appRouter = router({
  audit: auditRoutes,
  auth: authRoutes,
  blob: blobRoutes,
  budget: budgetRoutes,
  catalog: catalogRoutes,
  decision: decisionRoutes,
  definition: definitionRoutes,
  delivery: deliveryRoutes,
  gate: gateRoutes,
  goal: goalRoutes,
  lookup: lookupRoutes,
  pack: packRoutes,
  pause: pauseRoutes,
  policy: policyRoutes,
  project: projectRoutes,
  receipt: receiptRoutes,
  service: serviceRoutes,
  settings: settingsRoutes,
  token: tokenRoutes,
  user: userRoutes,
  watch: watchRoutes,
  suggestion: suggestionRoutes,
  playbook: playbookRoutes,
  insight: insightRoutes,
  fit: fitRoutes,
  agent: agentRoutes,
});

export type AppRouter = typeof appRouter;
