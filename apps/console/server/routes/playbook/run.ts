import { runPlaybook } from '@countersign/activities/playbooks/run-playbook';
import { PlaybookRunView, RunRequest } from '@countersign/workflows/protocol/playbook-views';
import { signedIn } from '../../trpc';

export const playbookRun = signedIn
  .input(RunRequest)
  .output(PlaybookRunView)
  .mutation(({ ctx, input }) => runPlaybook(ctx, input));
