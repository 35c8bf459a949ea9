import { handleEvents } from '../../../server/handle-events';

export const dynamic = 'force-dynamic';

export function GET(request: Request): Promise<Response> {
  return handleEvents(request);
}
