import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, request as forward } from 'node:http';
import { text } from 'node:stream/consumers';
import { startGitHub } from '../harness/github';
import { startMailServer } from '../harness/mail-server';
import { startScriptedModel } from '../harness/scripted-model';
import { answer, call, commit, read, scriptOf } from '../harness/scripted-renamer';
import { newsPages } from './news';
import { registryPages, shopFiles } from './shop';

// The example pipelines name these ports.
const ports = { web: 7480, github: 7481, mail: 7425 };
const origin = `http://127.0.0.1:${ports.web}`;

const mender = scriptOf(function* () {
  yield [call('describe', { ids: ['files.edit', 'files.check'] })];
  const input = { path: 'welcome.js', old: '.hello(', new: '.greet(' };
  yield* commit([{ capability: 'files.edit', input }]);
  const [{ output }] = yield [read('files.check', { name: 'tests' })];
  return output.passed
    ? answer({ summary: 'Updated greeting to 2.0.0, which renames hello to greet.' })
    : answer({ cannotProceed: 'The tests still fail.' });
});

/** All that the example pipelines reach out to, on loopback. */
export async function startStandIns() {
  const secretFile = new URL('../../examples/stand-in.secret', import.meta.url);
  const token = (await readFile(secretFile, 'utf8')).trim();
  const github = await startGitHub({ port: ports.github, token });
  const shop = await github.repository(shopFiles(origin));
  const mail = await startMailServer({ listenOn: ports.mail });
  const model = await startScriptedModel(mender);
  const pages = { ...newsPages(origin), ...(await registryPages(origin)) };
  const hooks = [];

  const web = createServer(async (request, response) => {
    const { url, method, headers } = request;
    if (url.startsWith('/v1/')) {
      const onward = forward(new URL(url, model.urlFor('openai')), { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      request.pipe(onward.on('error', () => response.destroy()));
    } else if (url === '/hook' && method === 'POST') {
      hooks.push(await text(request));
      response.writeHead(204).end();
    } else {
      const type = url.endsWith('.atom') ? 'application/atom+xml' : 'application/json';
      response.writeHead(pages[url] ? 200 : 404, { 'content-type': type }).end(pages[url]);
    }
  });
  await once(web.listen(ports.web, '127.0.0.1'), 'listening');

  async function stop() {
    web.close().closeAllConnections();
    await Promise.all([github.stop(), mail.stop(), model.stop()]);
  }
  return { ports, shop, mails: mail.mails, hooks, model, stop };
}
