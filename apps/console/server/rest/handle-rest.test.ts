import { issueCredential } from '@countersign/activities/people/credentials';
import { consoleInProcess, origin } from '@countersign/test/harness/console-in-process';
import { freshDatabase } from '@countersign/test/harness/database';
import { goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { validateOpenApi } from '@countersign/test/harness/validate-openapi';
import { afterAll, describe, expect, it } from 'vitest';
import { appRouter } from '../router';
import { jsonSchemaOf, operations } from './operations';

const { db, drop } = await freshDatabase();
afterAll(drop);
const { send } = consoleInProcess(db);
const { admin, goalId, gateId } = await goalAtGate(db);
const token = await issueCredential(db, 'token', admin.actor.person.id);

describe('the table of endpoints', () => {
  it('has every procedure, each in a place of its own', () => {
    expect(operations.map(({ id }) => id).sort()).toEqual(
      Object.keys(appRouter._def.procedures).sort(),
    );
    const places = operations.map(
      ({ method, path }) => `${method} ${path.replace(/\{\w+\}/g, '{}')}`,
    );
    expect(new Set(places).size).toBe(operations.length);
  });

  it.each(operations)('can carry the input and describe the output of $id', (operation) => {
    const { input, output, pathFields, hasBody, method, type } = operation;
    const schema = input ? jsonSchemaOf(input, 'input') : { type: 'object' };
    const fields = schema.properties ?? {};
    expect(schema.type).toBe('object');
    expect(Object.keys(fields)).toEqual(expect.arrayContaining(pathFields));
    if (!hasBody) expect(JSON.stringify(fields)).not.toContain('"type":"object"');
    if (method === 'GET') expect(type).toBe('query');
    expect(output).toBeDefined();
  });
});

it('serves a valid OpenAPI 3.1 document to anyone', async () => {
  const { body } = await send('GET', '/openapi.json');
  expect(await validateOpenApi(body)).toEqual({ valid: true, version: '3.1' });
  const { post } = body.paths['/gates/{id}/votes'];
  expect(post.responses[200].content['application/json'].schema).toEqual({
    $ref: '#/components/schemas/Gate',
  });
  expect(post.parameters).toMatchObject([{ name: 'id', in: 'path', required: true }]);
  expect(post.requestBody.content['application/json'].schema.required).toEqual(['verb', 'digest']);
});

it('converts query values only to what the schema declares', async () => {
  expect((await send('GET', '/gates?all=false&limit=1', { token })).body).toMatchObject([
    { id: gateId },
  ]);
  expect(await send('GET', '/goals?search=123', { token })).toMatchObject({
    status: 200,
    body: [],
  });
});

it.each([
  ['GET', '/nothing', undefined, 404, 'no such path'],
  ['GET', '/goals/goal_none', undefined, 404, 'There is no Goal'],
  ['GET', `/goals/${goalId}/cancel`, undefined, 405, 'Use POST'],
  ['GET', '/gates?all=0', undefined, 400, 'all:'],
  ['GET', '/gates?limit=', undefined, 400, 'limit:'],
  ['GET', '/gates?limit=1&limit=2', undefined, 400, 'Give it once'],
  ['GET', '/goals?staus=closed', undefined, 400, 'no query parameter "staus"'],
  ['GET', '/goals/%E0', undefined, 400, 'broken % escape'],
  ['GET', '/goals/%00', undefined, 400, 'NUL'],
  ['GET', '/audit/export?cursor=x', undefined, 400, 'no cursor'],
  ['POST', '/definitions', { definitions: [], dryRun: 'false' }, 400, 'dryRun:'],
  ['POST', '/definitions', { definitions: [], dry_run: true }, 400, 'no field "dry_run"'],
  ['POST', '/definitions?dryRun=true', { definitions: [] }, 400, 'no query parameter'],
  ['POST', '/goals', '{"goal":', 400, 'not valid JSON'],
  ['POST', '/goals', '[]', 400, 'a JSON object'],
  ['POST', `/goals/${goalId}/cancel`, { id: 'goal_other' }, 400, 'two values'],
  [
    'POST',
    `/gates/${gateId}/votes`,
    { verb: 'reject', digest: `sha256:${'0'.repeat(64)}` },
    409,
    '',
  ],
])('refuses bad call %#, a %s', async (method, path, body, status, message) => {
  const code = { 400: 'invalid', 404: 'not_found', 405: 'invalid', 409: 'conflict' }[status];
  expect(await send(method, path, { token, body })).toMatchObject({
    status,
    body: { error: { code, message: expect.stringContaining(message) } },
  });
});

it('names the methods that a path takes', async () => {
  expect((await send('DELETE', '/goals', { token })).headers.get('allow')).toBe('GET, POST');
});

it('bounds a body, and takes only JSON', async () => {
  const code = 'x'.repeat(3_000_000);
  expect((await send('POST', '/auth/login', { body: { code } })).status).toBe(413);
  const form = { body: { code: 'x' }, headers: { 'content-type': 'text/plain' } };
  expect((await send('POST', '/auth/login', form)).body.error.message).toContain('Content-Type');
});

it("takes a cookie from the console's own pages alone", async () => {
  const cookie = `countersign_site_test=${await issueCredential(db, 'session', admin.actor.person.id)}`;
  const from = (page) => send('GET', '/me', { headers: { cookie, origin: page } });
  expect((await from(origin)).status).toBe(200);
  expect((await from('http://127.0.0.1:4001')).status).toBe(403);
});
