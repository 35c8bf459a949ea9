import { handleHook } from '../../../server/handle-hook';

export const dynamic = 'force-dynamic';

export async function POST(
  request: Request,
  { params }: { params: Promise<{ path: string[] }> },
): Promise<Response> {
  return handleHook(request, (await params).path);
}
