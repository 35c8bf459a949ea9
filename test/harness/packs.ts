import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { answer } from './mcp-server.mjs';

const script = fileURLToPath(new URL('mcp-server.mjs', import.meta.url));

/** The `mcp` of the real filesystem server, confined to `folder`. */
export function filesystemServer(folder) {
  const { resolve } = createRequire(import.meta.url);
  return {
    command: [
      process.execPath,
      resolve('@modelcontextprotocol/server-filesystem/dist/index.js'),
      folder,
    ],
  };
}

/** A server with these tools (see mcp-server.mjs), which keeps its state in `folder`. */
export async function scriptedServer(folder, tools) {
  await mkdir(folder, { recursive: true });
  const setTools = (next) => writeFile(join(folder, 'tools.json'), JSON.stringify(next));
  await setTools(tools);
  return {
    mcp: { command: [process.execPath, script, folder] },
    setTools,
    /** Each as { name, arguments, _meta }. */
    async calls() {
      const text = await readFile(join(folder, 'calls.jsonl'), 'utf8').catch(() => '');
      return text
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    },
    /** The same server over HTTP on loopback. With `?to=URL` it redirects there. */
    async listen() {
      const headers = [];
      const server = createServer(async (request, response) => {
        headers.push(request.headers);
        const location = new URL(request.url, 'http://server').searchParams.get('to');
        if (location) return response.writeHead(307, { location }).end();
        if (request.method !== 'POST') return response.writeHead(405).end();
        try {
          const message = await answer(folder, await json(request));
          response.writeHead(message ? 200 : 202, { 'content-type': 'application/json' });
          response.end(message ? JSON.stringify(message) : '');
        } catch {
          response.destroy();
        }
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const host = `127.0.0.1:${server.address().port}`;
      const close = () => void server.close().closeAllConnections();
      return { host, url: `http://${host}/mcp`, headers, close };
    },
  };
}

export async function ensureSigningKey(home) {
  if (existsSync(home.signingKey)) return;
  await mkdir(home.root, { recursive: true });
  const { privateKey } = generateKeyPairSync('ed25519');
  await writeFile(home.signingKey, privateKey.export({ type: 'pkcs8', format: 'pem' }));
}
