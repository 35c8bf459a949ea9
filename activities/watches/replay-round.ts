import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Act, WatchDecision } from '@countersign/workflows/protocol/round';
import { RoundDecisions, RoundEvidence } from '@countersign/workflows/protocol/round-ledgers';
import type { RoundReplay } from '@countersign/workflows/protocol/watch-views';
import { sortedJson } from '@countersign/workflows/rules/watch/order';
import { plural } from '@countersign/workflows/rules/wording';
import { getObject } from '../ledger/blobs';
import type { Reader } from '../people/actor';
import { judgeRound } from './judge/judge-round';
import { countOf, getChunks } from './rounds/chunks';
import { readClosing, readInputs } from './rounds/read-ledgers';
import { findClosedRound } from './show-round';

/** Judging never pauses, and the console answers nobody else meanwhile. */
const MOST_REPLAYED = 20_000;
const MOST_DIFFERENCES = 100;

/** Judges a Round's evidence again, and compares. It reads no source, and writes nothing. */
export async function replayRound(reader: Reader, id: string): Promise<RoundReplay> {
  const { db } = reader;
  const closing = await readClosing(db, await findClosedRound(reader, id));
  const { objects, collected } = await getObject(db, closing.evidence, RoundEvidence);
  const size = countOf([...objects, ...collected.flatMap(({ rows }) => rows)]);
  if (size > MOST_REPLAYED) {
    const message = `The Round ${id} holds ${plural(size, 'row')}, counting known objects, and a replay takes at most ${plural(MOST_REPLAYED, 'row')}.`;
    throw new CountersignError('too_large', message);
  }
  const recorded = await getObject(db, closing.decisions, RoundDecisions);
  const decisions = await getChunks(db, recorded.decisions, WatchDecision);
  const acts = await getChunks(db, recorded.acts, Act);
  const again = judgeRound(await readInputs(db, closing));
  const differences = [
    ...(isSame(recorded.findings, again.findings) ? [] : ['The findings differ.']),
    ...(isSame(acts, again.acts) ? [] : ['The acts differ.']),
    ...differencesOf(decisions, again.decisions),
  ];
  return {
    id,
    identical: differences.length === 0,
    decisions: decisions.length,
    differences: differences.slice(0, MOST_DIFFERENCES),
  };
}

function isSame(a: unknown, b: unknown): boolean {
  return sortedJson(a) === sortedJson(b);
}

function differencesOf(recorded: WatchDecision[], replayed: WatchDecision[]): string[] {
  const before = new Map(recorded.map((each) => [each.object, each]));
  const after = new Map(replayed.map((each) => [each.object, each]));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((object) => {
    const [was, is] = [before.get(object), after.get(object)];
    if (isSame(was, is)) return [];
    const [then, now] = [inBrief(was), inBrief(is)];
    return then === now
      ? `${object}: still ${then}, but its details differ.`
      : `${object}: it was ${then}, and is now ${now}.`;
  });
}

function inBrief(decision: WatchDecision | undefined): string {
  if (!decision) return 'not decided';
  return `${decision.chosen} (${decision.reason}, score ${decision.score ?? 'none'})`;
}
