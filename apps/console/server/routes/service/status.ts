import { showStatus } from '@countersign/activities/service/show-status';
import { ServiceStatus } from '@countersign/workflows/protocol/service-status';
import { signedIn } from '../../trpc';

export const serviceStatus = signedIn.output(ServiceStatus).query(({ ctx }) => showStatus(ctx));
