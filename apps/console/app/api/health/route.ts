import { handleHealth } from '../../../server/handle-health';

export const dynamic = 'force-dynamic';

export function GET(): Promise<Response> {
  return handleHealth();
}
