import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { Webhook } from 'standardwebhooks';
import { serveGit } from '../harness/git-http';
import { startMailServer } from '../harness/mail-server';
import { startPagedSource } from '../harness/paged-source';
import { makeRepository } from '../harness/repository';
import { scriptedPrice, startScriptedModel } from '../harness/scripted-model';
import { startWebhookReceiver } from '../harness/webhook-receiver';

export const HOOK_SECRET = `whsec_${Buffer.from('a secret of the crash test').toString('base64')}`;

export type FarSides = Awaited<ReturnType<typeof startFarSides>>;

/** Each Goal's title, and so all that it sends, holds its job's name. */
const jobIn = (text: string) => /job\d+x/.exec(text)?.[0];

/**
 * Everything that Goals act on. Each keeps its own count, and none drops a repeat.
 * `afterEffect` runs once a call or a push has landed, before its sender hears of that.
 */
export async function startFarSides(folder: string, afterEffect: (kind: string) => void) {
  const remote = await makeRemote(folder);
  const calls: { job: string; atMs: number }[] = [];
  const server = createServer(async (request, response) => {
    if (request.url.startsWith('/bank/')) {
      calls.push({ job: jobIn(request.url), atMs: Date.now() });
      afterEffect('call');
      return response.writeHead(200).end('{}');
    }
    if (request.url.endsWith('/git-receive-pack')) {
      const writeHead = response.writeHead.bind(response);
      response.writeHead = (...head) => {
        afterEffect('push');
        return writeHead(...head);
      };
    }
    await serveGit(folder, request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const model = await startScriptedModel(() => ({ usage: { output: 4000 }, delayMs: 300 }));
  const mail = await startMailServer();
  const source = await startPagedSource();
  const receiver = await startWebhookReceiver(new Webhook(HOOK_SECRET));

  return {
    bankUrl: `${origin}/bank`,
    gitUrl: `${origin}/remote.git`,
    model,
    mail,
    source,
    receiver,
    /** Each call, mail and write to a ref. A deletion is marked `undo`. */
    async effects(): Promise<{ job: string; atMs: number; undo?: boolean }[]> {
      const mails = mail.mails.map(({ subject, date }) => ({
        job: jobIn(subject),
        // Its Date header is in whole seconds.
        atMs: date.getTime() + 1000,
      }));
      return [...calls, ...mails, ...(await remote.writes())];
    },
    /** What the model served: in all, or to one job. */
    spentMicroUsd: (job?: string) =>
      model.calls
        .filter(({ usage, rawBody }) => usage && (!job || jobIn(rawBody) === job))
        .reduce(
          (sum, { usage }) =>
            sum + usage.input * scriptedPrice.input + usage.output * scriptedPrice.output,
          0,
        ),
    async stop() {
      server.close().closeAllConnections();
      source.stop();
      receiver.stop();
      await Promise.all([model.stop(), mail.stop()]);
    },
  };
}

async function makeRemote(folder: string) {
  const [path, log] = [join(folder, 'remote.git'), join(folder, 'writes')];
  const start = await makeRepository({ 'README.md': 'Jobs\n' });
  await execa('git', ['clone', '--quiet', '--bare', start.path, path]);
  await start.remove();
  const hook = `#!/bin/sh
    while read -r old new ref; do
      case $new in 0000000*) what=undo; new=$old ;; *) what=write ;; esac
      echo "$what $(date +%s) $(git log -1 --format=%s "$new")" >> '${log}'
    done`;
  await writeFile(join(path, 'hooks/post-receive'), hook, { mode: 0o755 });
  await writeFile(log, '');
  return {
    writes: async () =>
      (await readFile(log, 'utf8'))
        .split('\n')
        .filter(Boolean)
        .map((line) => ({
          job: jobIn(line),
          atMs: (Number(line.split(' ')[1]) + 1) * 1000,
          undo: line.startsWith('undo'),
        })),
  };
}
