import { z } from 'zod';
import { Shortlist } from './fit';
import { Submission } from './goal';
import { Reading } from './policy-views';

export const Finding = z.object({
  topic: z.enum([
    'goal',
    'repository',
    'agent',
    'checks',
    'capabilities',
    'adoption',
    'budget',
    'policy',
    'worker',
  ]),
  status: z
    .enum(['passed', 'warning', 'refused', 'unknown'])
    .describe('A warning does not stop the Goal. `unknown` could not be checked'),
  field: z.string().nullable().describe("The Goal's field that it is about, such as workspace.ref"),
  message: z.string(),
});
export type Finding = z.infer<typeof Finding>;

/** What the freeze would make of a Goal now. */
export const Preflight = z.object({
  verdict: z.enum(['ready', 'refused', 'unknown']),
  findings: z.array(Finding),
  shortlist: Shortlist.nullable().describe('Whom Fit would choose. The freeze draws ties anew'),
});
export type Preflight = z.infer<typeof Preflight>;

/** What the service makes of a Goal's text. With any problem, it holds no Goal. */
export const GoalReading = z.object({
  goal: Submission.nullable(),
  problems: Reading.shape.problems,
});
export type GoalReading = z.infer<typeof GoalReading>;
