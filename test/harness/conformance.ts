import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { request } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { serve } from './gateway';

const suite = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/conformance/dist/index.js',
);

/** Runs every server scenario of MCP's conformance suite, and answers each one's checks' statuses. */
export async function runConformance(
  url: string,
  token: string,
): Promise<Record<string, string[]>> {
  // The suite cannot send a token. This adds it, and passes on all else as it came, Host included.
  const front = await serve((asked, answer) => {
    const headers = { ...asked.headers, authorization: `Bearer ${token}` };
    const onward = request(url, { method: asked.method, headers }, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    asked.pipe(onward.on('error', () => answer.destroy()));
  });
  const folder = await mkdtemp(join(tmpdir(), 'countersign-conformance-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const words = ['server', '--suite', 'all', '--url', `${front.url}/mcp`, '--output-dir', folder];
  await execa(process.execPath, [suite, ...words], { reject: false });

  const statuses = {};
  for (const name of await readdir(folder)) {
    const checks = JSON.parse(await readFile(join(folder, name, 'checks.json'), 'utf8'));
    statuses[name.replace(/^server-|-\d{4}-.*$/g, '')] = checks.map(({ status }) => status);
  }
  return statuses;
}
