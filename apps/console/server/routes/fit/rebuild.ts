import { rebuildReputation } from '@countersign/activities/fit/learn';
import { Rebuilt } from '@countersign/workflows/protocol/fit-views';
import { signedIn } from '../../trpc';

export const fitRebuild = signedIn.output(Rebuilt).mutation(({ ctx }) => rebuildReputation(ctx));
