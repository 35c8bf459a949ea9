import { listPauses } from '@countersign/activities/pause/list-pauses';
import { PauseView } from '@countersign/workflows/protocol/pause';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const pauseList = signedIn.output(z.array(PauseView)).query(({ ctx }) => listPauses(ctx));
