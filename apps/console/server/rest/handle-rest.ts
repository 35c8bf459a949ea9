import { CountersignError } from '@countersign/workflows/protocol/errors';
import { callTRPCProcedure } from '@trpc/server';
import { bounded } from '../bounded-body';
import { contextOf } from '../context';
import { appRouter } from '../router';
import { withStatus } from '../trpc';
import { type Match, matchPath } from './match-path';
import { API_ROOT, openApiDocument } from './openapi';
import { operations } from './operations';
import { readInput } from './read-input';
import { refusal } from './refusal';

const DOCUMENT_PATH = '/openapi.json';

/** Serves the tRPC procedures as REST, with the same identity, rights, limits and errors. */
export async function handleRest(request: Request): Promise<Response> {
  const headers = new Headers({ 'cache-control': 'no-store' });
  const path = new URL(request.url).pathname.slice(API_ROOT.length);
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  try {
    if (path === DOCUMENT_PATH) {
      if (method !== 'GET') return wrongMethod(method, ['GET'], headers);
      return Response.json(openApiDocument(), { headers });
    }
    const matches = matchPath(operations, path);
    if (matches.length === 0) {
      const message = `The API has no such path. ${API_ROOT}${DOCUMENT_PATH} lists those that it has.`;
      throw new CountersignError('not_found', message);
    }
    const match = matches.find(({ operation }) => operation.method === method);
    if (match) return Response.json((await call(request, match, headers)) ?? null, { headers });
    const allowed = matches.map(({ operation }) => operation.method);
    return wrongMethod(method, allowed, headers);
  } catch (error) {
    return refusal(error, path, headers);
  }
}

async function call(request: Request, match: Match, headers: Headers): Promise<unknown> {
  const ctx = await contextOf(request, headers);
  return callTRPCProcedure({
    router: appRouter,
    path: match.operation.id,
    type: match.operation.type,
    ctx,
    // Asked for after the check that the caller is signed in.
    getRawInput: () =>
      readInput(bounded(request, ctx.actor !== null), match).catch((error: unknown) =>
        Promise.reject(withStatus(error)),
      ),
    signal: request.signal,
    batchIndex: 0,
  });
}

function wrongMethod(method: string, allowed: string[], headers: Headers): Response {
  headers.set('allow', allowed.join(', '));
  const message = `This path does not take ${method}. Use ${allowed.join(' or ')}.`;
  return Response.json({ error: { code: 'invalid', message } }, { status: 405, headers });
}
