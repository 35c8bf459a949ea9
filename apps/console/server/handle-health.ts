import { readiness } from './readiness';
import { service } from './service';

/** 200 once the console can reach its database. */
export async function handleHealth(): Promise<Response> {
  const ready = Object.values(await readiness(service().db)).every(Boolean);
  return Response.json(
    { ready },
    { status: ready ? 200 : 503, headers: { 'cache-control': 'no-store' } },
  );
}
