import { showQueue } from '@countersign/activities/budgets/show-budgets';
import { QueueView } from '@countersign/workflows/protocol/wider-budget';
import { signedIn } from '../../trpc';

export const budgetQueue = signedIn.output(QueueView).query(({ ctx }) => showQueue(ctx));
