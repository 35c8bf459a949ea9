import type { Shortfall } from '../protocol/budget';
import { askForBudget } from '../run/ask-for-budget';
import type { Run } from '../run/to-receipt';

/** What the steps of an arena count together. */
export interface Floor {
  run: Run;
  /** The turn numbers given out so far. */
  turns: number;
  /** How often a budget gate has been asked. */
  asked: number;
}

/** Asks people for the budget. `false`: the gate has settled the Goal. */
export async function mayGoOn(floor: Floor, shortfall: Shortfall): Promise<boolean> {
  const matter = { turn: floor.turns, shortfall, retries: floor.asked };
  floor.asked += 1;
  return (await askForBudget(floor.run, matter)) === 'approved';
}
