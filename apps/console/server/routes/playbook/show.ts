import { showPlaybook } from '@countersign/activities/playbooks/show-playbooks';
import { PlaybookAddress, PlaybookView } from '@countersign/workflows/protocol/playbook-views';
import { signedIn } from '../../trpc';

export const playbookShow = signedIn
  .input(PlaybookAddress)
  .output(PlaybookView)
  .query(({ ctx, input }) => showPlaybook(ctx, input));
