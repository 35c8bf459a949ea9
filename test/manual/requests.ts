import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { toolsFor } from '@countersign/activities/kernel/call-tool';
import { schemaErrors } from '@countersign/activities/kernel/compile-schema';
import { matchPath } from '@countersign/console/server/rest/match-path';
import { API_ROOT } from '@countersign/console/server/rest/openapi';
import { type Operation, operations } from '@countersign/console/server/rest/operations';
import { root } from './pages';

const curlOptions = {
  request: { type: 'string', short: 'X' },
  header: { type: 'string', short: 'H', multiple: true },
  data: { type: 'string', short: 'd' },
  'data-binary': { type: 'string' },
  json: { type: 'string' },
  fail: { type: 'boolean', short: 'f' },
  silent: { type: 'boolean', short: 's' },
  'show-error': { type: 'boolean', short: 'S' },
} as const;

export function checkCurl(args: string[]): void {
  const { values, positionals } = parseArgs({ args, options: curlOptions, allowPositionals: true });
  const [address] = positionals;
  const body = values.json ?? values.data ?? values['data-binary'];
  if (address === '$COUNTERSIGN_MCP_URL') {
    const { params } = JSON.parse(body);
    checkToolCall(params.name, params.arguments);
    return;
  }
  const operation = checkRoute(
    values.request ?? (body ? 'POST' : 'GET'),
    new URL(address).pathname,
  );
  if (operation && body) checkBody(operation, body);
}

/** Answers the operation, if the route is one of those from which the OpenAPI document is made. */
export function checkRoute(method: string, path: string): Operation | undefined {
  if (/^\/hooks\/[^/]+\/(playbook|watch\/[^/]+)\/[^/]+$/.test(path)) return undefined;
  if (existsSync(join(root, 'apps/console/app', path, 'route.ts'))) return undefined;
  if (path === `${API_ROOT}/openapi.json`) return undefined;
  const matches = matchPath(operations, path.replace(API_ROOT, ''));
  const match = matches.find(({ operation }) => operation.method === method);
  if (!match) throw new Error(`The API has no ${method} ${path}`);
  return match.operation;
}

function checkBody({ input, pathFields }: Operation, body: string): void {
  const given = JSON.parse(body.replace('DIGEST', `sha256:${'0'.repeat(64)}`));
  const issues = (input.strict().safeParse(given).error?.issues ?? []).filter(
    ({ path }) => !pathFields.includes(path[0]),
  );
  if (issues.length > 0) throw new Error(`The route refuses the body: ${JSON.stringify(issues)}`);
}

export function checkToolCall(name: string, input): void {
  const tool = toolsFor('execute').find((each) => each.name === name);
  if (!tool) throw new Error(`The kernel has no tool ${name}`);
  requireFit(tool.inputSchema, input);
}

export function requireFit(schema, value): void {
  const errors = schemaErrors(schema, value).map((it) => `${it.instancePath} ${it.message}`);
  if (errors.length > 0) throw new Error(`It does not fit its schema: ${errors.join('; ')}`);
}
