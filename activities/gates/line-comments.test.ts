import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { capsuleFor } from '@countersign/workflows/rules/capsule';
import { eventsOf } from '@countersign/workflows/rules/story';
import { beforeAll, expect, test } from 'vitest';
import { renderComment } from '../agents/prompts/comment';
import { readStory } from '../ledger/chain';
import { castVote } from './cast-vote';
import { showGate } from './show-gate';

const diff =
  'diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -7,2 +7,2 @@\n keep\n-old\n+new\n';
const onNew = { path: 'a.js', side: 'after', line: 8, text: 'Why\nthis?' };
const onOld = { path: 'a.js', side: 'before', line: 8, text: '留着' };
const quoted = [
  { ...onNew, quote: 'new' },
  { ...onOld, quote: 'old' },
];

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

async function atGate() {
  const { admin, goalId, gateId: id, digest } = await goalAtGate(db, { diff });
  return {
    vote: (verb, lineComments) => castVote(admin, { id, digest, verb, comment: '', lineComments }),
    show: () => showGate(admin, id),
    story: () => readStory(db, goalId),
  };
}

test('line comments alone ask for changes, and reach the ledger, the Capsule and the prompt', async () => {
  const gate = await atGate();

  await gate.vote('revise', [onNew, onOld]);

  const story = await gate.story();
  expect(eventsOf(story, 'gate.decided')[0].content.votes[0].lineComments).toEqual(quoted);
  const { comments } = capsuleFor(eventsOf(story, 'goal.frozen')[0].content, story, {
    turn: 2,
    duty: { kind: 'write' },
    artifact: null,
    attachments: [],
  });
  expect(comments).toEqual([{ by: 'admin', text: '', lines: quoted }]);
  expect(renderComment(comments[0])).toBe(
    'admin:\n  - On "a.js", line 8, which read "new": Why\n    this?\n  - On "a.js", old line 8, which read "old": 留着',
  );
});

test.each(['approve', 'reject'])(
  'they stay on record with a vote to %s, which counts once',
  async (verb) => {
    const gate = await atGate();

    await gate.vote(verb, [onNew, onOld]);
    await gate.vote(verb, [onNew, onOld]);

    expect((await gate.show()).votes).toMatchObject([{ verb, lineComments: quoted }]);
    await expect(gate.vote(verb, [onNew])).rejects.toThrow('closed');
  },
);

test('a comment that has no line, or no words, is refused with its vote', async () => {
  const gate = await atGate();

  await expect(gate.vote('revise', [{ ...onNew, path: 'b.js' }])).rejects.toThrow('no file b.js');
  await expect(gate.vote('revise', [{ ...onNew, line: 9 }])).rejects.toThrow('line 9 of a.js');
  await expect(gate.vote('revise', [{ ...onNew, text: ' ' }])).rejects.toThrow('is empty');
  await expect(gate.vote('revise', [])).rejects.toThrow('add a comment');
  expect(await gate.show()).toMatchObject({ status: 'open', votes: [] });
});
