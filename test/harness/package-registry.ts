import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { writeFiles } from './repository';

/** Serves on loopback until the test ends, and answers the address. */
export async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A registry for npm with one package, `five`, which it builds in `folder`. */
export async function startRegistry(folder: string): Promise<string> {
  const manifest = { name: 'five', version: '1.0.0' };
  const files = { 'package.json': JSON.stringify(manifest), 'index.js': 'module.exports = 5;' };
  await writeFiles(join(folder, 'package'), files);
  const { stdout: tarball } = await execa('tar', ['-czf', '-', 'package'], {
    cwd: folder,
    encoding: 'buffer',
  });
  const url = await serve((request, response) => {
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `${url}/five.tgz` } } };
    const listing = { name: 'five', 'dist-tags': { latest: '1.0.0' }, versions };
    response.end(request.url === '/five.tgz' ? tarball : JSON.stringify(listing));
  });
  return url;
}
