import { listPlaybooks } from '@countersign/activities/playbooks/show-playbooks';
import { PlaybookSummary } from '@countersign/workflows/protocol/playbook-views';
import { Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const playbookList = signedIn
  .input(z.object({ project: Name.optional() }).prefault({}))
  .output(z.array(PlaybookSummary))
  .query(({ ctx, input }) => listPlaybooks(ctx, input.project));
