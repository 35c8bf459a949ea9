import { handleReturn } from '../../../../server/handle-single-sign-on';

export const dynamic = 'force-dynamic';

export function GET(request: Request): Promise<Response> {
  return handleReturn(request);
}
