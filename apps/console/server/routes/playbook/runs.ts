import { listRuns } from '@countersign/activities/playbooks/show-playbooks';
import { PlaybookRuns, RunsRequest } from '@countersign/workflows/protocol/playbook-views';
import { signedIn } from '../../trpc';

export const playbookRuns = signedIn
  .input(RunsRequest)
  .output(PlaybookRuns)
  .query(({ ctx, input }) => listRuns(ctx, input));
