import { showGuide } from '@countersign/activities/goals/show-guide';
import { Guide } from '@countersign/workflows/protocol/guide';
import { signedIn } from '../../trpc';

export const goalGuide = signedIn.output(Guide).query(({ ctx }) => showGuide(ctx));
