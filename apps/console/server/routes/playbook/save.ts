import { draftPlaybook } from '@countersign/activities/playbooks/draft-playbook';
import { PlaybookDraft, SaveRequest } from '@countersign/workflows/protocol/playbook-views';
import { signedIn } from '../../trpc';

export const playbookSave = signedIn
  .input(SaveRequest)
  .output(PlaybookDraft)
  .query(({ ctx, input }) => draftPlaybook(ctx, input));
