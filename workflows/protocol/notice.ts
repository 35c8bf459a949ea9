import { z } from 'zod';

const about = { project: z.string() };

/** Something that people may want to hear of. It names things by id; a channel looks them up. */
export const Notice = z.discriminatedUnion('type', [
  z.object({
    type: z.enum(['gate.opened', 'gate.reminded', 'gate.escalated', 'gate.decided']),
    ...about,
    gateId: z.string(),
  }),
  z.object({ type: z.literal('goal.closed'), ...about, goalId: z.string(), run: z.int() }),
  z.object({
    type: z.enum(['budget.warning', 'budget.exhausted', 'service.paused', 'service.resumed']),
    /** `*` for the whole organization. */
    ...about,
    /** One sentence of Countersign's own. */
    text: z.string(),
    /** The console's page about it. */
    path: z.string(),
  }),
]);
export type Notice = z.infer<typeof Notice>;
