import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect, createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { execa } from 'execa';

/** Stands before a Temporal server as a hosted one does: TLS, and an API key on every call. */
export async function startTlsFront(address: string, apiKey: string, folder: string) {
  const [keyPath, authorityPath] = [join(folder, 'tls.key'), join(folder, 'tls.crt')];
  await execa('openssl', [
    ...['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=temporal.test'],
    ...['-addext', 'subjectAltName=DNS:temporal.test', '-addext', 'basicConstraints=CA:FALSE'],
    ...['-keyout', keyPath, '-out', authorityPath],
  ]);
  const server = createSecureServer({
    key: await readFile(keyPath),
    cert: await readFile(authorityPath),
  });
  const upstream = connect(`http://${address}`).on('error', () => {});
  server.on('stream', (stream, headers) => {
    stream.on('error', () => {});
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = { 'grpc-status': '16', 'grpc-message': 'Wrong API key' };
      stream.respond({ 'content-type': 'application/grpc', ...refusal }, { endStream: true });
      return;
    }
    const call = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => {});
    let trailers = {};
    stream.on('close', () => call.close()).pipe(call);
    call.on('trailers', (given) => {
      trailers = given;
    });
    call.on('response', (answer) => {
      if (stream.destroyed) return;
      if (answer['grpc-status']) return stream.respond(answer, { endStream: true });
      stream.respond(answer, { waitForTrailers: true });
      call.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    env: {
      TEMPORAL_ADDRESS: `127.0.0.1:${server.address().port}`,
      TEMPORAL_API_KEY: apiKey,
      TEMPORAL_TLS_SERVER_NAME: 'temporal.test',
      TEMPORAL_TLS_SERVER_CA_CERT_PATH: authorityPath,
    },
    stop() {
      upstream.destroy();
      server.close();
    },
  };
}
