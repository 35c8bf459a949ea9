import type { Absentee } from '../protocol/arena';
import type { Ending } from '../protocol/goal';
import type { Digest } from '../protocol/primitives';
import type { VerifyReport } from '../rules/delivery';
import type { Run } from '../run/to-receipt';
import { verify } from '../turn/turn';
import { holdBarrier } from './barrier';
import { type Floor, mayGoOn } from './floor';
import { select } from './select';
import type { Selection } from './selection';

type ArenaEnd =
  { turns: number; baseFailure: string | null; selection: Selection } | { ending: Ending | null };

/** A gate settled the Goal, and its Decision says how. */
const settled = { ending: null };

/** From a frozen Goal to a signed Contract. Each request to revise starts another round. */
export async function holdArena(run: Run): Promise<ArenaEnd> {
  const floor: Floor = { run, turns: 0, asked: 0 };
  const [base] = (await verifyAll(floor, [null])) ?? [];
  if (!base) return settled;

  for (let round = 1; ; round += 1) {
    const proposed = await holdBarrier(floor, { round, kind: 'propose' });
    if (!proposed) return settled;
    if (proposed.answers === 0) return { ending: nobodyProposed(proposed.absent) };
    if (!(await verifyAll(floor, proposed.trials))) return settled;
    if (!(await holdBarrier(floor, { round, kind: 'challenge' }))) return settled;
    if (!(await holdBarrier(floor, { round, kind: 'bid' }))) return settled;

    const selection = await select(run, round);
    if (selection === 'closed') return settled;
    if (selection !== 'revised')
      return { turns: floor.turns, baseFailure: base.failure, selection };
  }
}

/** It runs between barriers, so no deadline cuts it off. `null`: a budget gate ended the Goal. */
async function verifyAll(
  floor: Floor,
  artifacts: (Digest | null)[],
): Promise<VerifyReport[] | null> {
  for (;;) {
    const reports = await Promise.all(artifacts.map((artifact) => verify(floor.run, artifact)));
    const stopped = reports.find((report) => report.kind === 'exhausted');
    if (!stopped) return reports.filter((report) => report.kind === 'verified');
    if (!(await mayGoOn(floor, stopped.shortfall))) return null;
  }
}

function nobodyProposed(absent: Absentee[]): Ending {
  const declined = absent.every(({ cause }) => cause === 'declined' || cause === 'asked');
  const reasons = absent.map(({ agent, reason }) => `${agent}: ${reason}`);
  return {
    outcome: absent.length > 0 && declined ? 'abstained' : 'failed',
    reason: ['No agent made a Proposal.', ...reasons].join(' '),
  };
}
