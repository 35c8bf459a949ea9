import { handleImage } from '../../../server/handle-image';

export const dynamic = 'force-dynamic';

export function GET(request: Request): Promise<Response> {
  return handleImage(request);
}
