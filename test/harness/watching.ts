import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { homeAt } from '@countersign/activities/service/home';
import { actOnRound } from '@countersign/activities/watches/rounds/act-on-round';
import { closeRound } from '@countersign/activities/watches/rounds/close-round';
import { collectForRound } from '@countersign/activities/watches/rounds/collect-round';
import { decideRound } from '@countersign/activities/watches/rounds/decide-round';
import { judgeEvidence } from '@countersign/activities/watches/rounds/judge-evidence';
import { openRound } from '@countersign/activities/watches/rounds/open-round';
import { runWatch } from '@countersign/activities/watches/run-watch';
import { showRound } from '@countersign/activities/watches/show-round';
import { Webhook } from 'standardwebhooks';
import { onTestFinished } from 'vitest';
import { notifying } from './notifying';
import { startWebhookReceiver } from './webhook-receiver';

export const HOOK_SECRET = `whsec_${Buffer.from('a secret of the test, long enough').toString('base64')}`;

/** A Watch that scores `record.data.risk`, and tells the channel `ops`. */
export function watchOver(sources: object[], more = {}) {
  return {
    kind: 'watch',
    name: 'risks',
    sources,
    score: { risk: { weight: 1, value: 'record.data.risk' } },
    levels: { notice: 0.5, urgent: 0.9 },
    act: { notice: { notify: 'ops' }, urgent: { notify: 'ops' } },
    ...more,
  };
}

/** A database with the channel `ops` and no worker. The test plays the workflow's part. */
export async function watching(shared = undefined) {
  const bench = await notifying({ HOOK_SECRET }, {}, shared);
  const { db, post, admin, send, apply } = bench;
  const receiver = await startWebhookReceiver(new Webhook(HOOK_SECRET));
  const folder = await mkdtemp(join(tmpdir(), 'countersign-watch-'));
  onTestFinished(async () => {
    receiver.stop();
    await rm(folder, { recursive: true, force: true });
  });
  const webhook = { url: receiver.url, secret: { env: 'HOOK_SECRET' } };
  await apply({ kind: 'channel', name: 'ops', webhook, events: ['service.paused'] });
  const dependencies = { ...post, home: homeAt(join(folder, 'home')) };
  const { signal } = new AbortController();

  const stages = {
    async collect(roundId) {
      for (const source of (await openRound(db, roundId))?.sources ?? []) {
        await collectForRound(dependencies, { roundId, source }, signal);
      }
    },
    decide: (roundId, failure = null) =>
      decideRound(
        { db, judgeApart: (hearing) => judgeEvidence(db, hearing) },
        { roundId, failure },
      ),
    act: (roundId) => actOnRound(db, roundId).then(send),
    close: (roundId) => closeRound(dependencies, roundId),
  };
  const ask = async (more = {}) =>
    (await runWatch(admin, { project: 'default', name: 'risks', dryRun: false, ...more })).id;
  const show = (id, more = {}) => showRound(admin, { id, offset: 0, limit: 1000, ...more });
  async function finish(id) {
    for (const stage of Object.values(stages)) await stage(id);
    return show(id);
  }

  return {
    ...bench,
    receiver,
    stages,
    ask,
    show,
    /** Takes a Round that was asked for to its closing, and answers its view. */
    finish,
    /** A whole Round of `risks`, or of the Watch that `name` gives. */
    round: async (more = {}) => finish(await ask(more)),
    /** Writes a file that a source can read, and answers its path. */
    async file(name, content) {
      await writeFile(join(folder, name), content);
      return join(folder, name);
    },
    /** The objects that `ops` has been told of, each time that it was. */
    told: () =>
      receiver.events().flatMap(({ data }) => data.items?.map(({ object }) => object) ?? []),
  };
}
