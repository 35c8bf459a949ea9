import { setTimeout as sleep } from 'node:timers/promises';
import type { DecisionFilter } from '@countersign/workflows/protocol/watch-views';
import type { Command } from 'commander';
import type { Api } from '../api/client';
import { note, print, wantsJson } from '../output';
import { colorsFor } from '../render/colors';
import { renderRound } from '../render/round';

const longestPauseMs = 500;
const patienceMs = 15_000;
const decisionsAtOnce = 5000;
const decisionsShown = 20;

export async function untilClosed(api: Api, id: string): Promise<void> {
  const began = Date.now();
  let told = false;
  for (let pauseMs = 40; ; pauseMs = Math.min(pauseMs * 1.3, longestPauseMs)) {
    const { stage } = await api.watch.progress.query({ id });
    if (stage === 'closed') return;
    if (!told && Date.now() - began > patienceMs) {
      told = true;
      note(`The Round ${id} is at the stage "${stage}". It goes on if you stop waiting.`);
    }
    await sleep(pauseMs);
  }
}

/** `--json` and `all` give every decision, and otherwise the first few are shown. */
export async function printRound(
  api: Api,
  command: Command,
  filter: Pick<DecisionFilter, 'id' | 'chosen' | 'search'>,
  all: boolean,
): Promise<void> {
  const isWhole = all || wantsJson(command);
  const limit = isWhole ? decisionsAtOnce : decisionsShown;
  const round = await api.watch.round.query({ ...filter, limit });
  while (isWhole && round.nextOffset !== null) {
    const page = await api.watch.round.query({ ...filter, limit, offset: round.nextOffset });
    round.decisions.push(...page.decisions);
    round.nextOffset = page.nextOffset;
  }
  const explained = all || round.dryRun || filter.search !== undefined;
  print(command, round, () => renderRound(round, explained, colorsFor(process.stdout)));
}
