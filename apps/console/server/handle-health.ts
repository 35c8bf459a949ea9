import { service } from './service';

/** 200 once the console can reach its database. */
export async function handleHealth(): Promise<Response> {
  const ready = await service().db.$queryRaw`SELECT 1`.then(
    () => true,
    () => false,
  );
  return Response.json(
    { ready },
    { status: ready ? 200 : 503, headers: { 'cache-control': 'no-store' } },
  );
}
