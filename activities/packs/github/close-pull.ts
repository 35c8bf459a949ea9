import type { Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { ReadBack, Subject } from '../capability';
import { findOurs, landedAs, Opened, type Sending } from './open-pull';
import { isMerged, Pull, pullCall, updatePull } from './pulls';

export async function planClosing(
  sending: Sending,
  subject: Subject,
): Promise<Pick<Step, 'action' | 'consequence' | 'target'>> {
  const { html_url: url } = requireUnmerged(await pullOf(sending, subject));
  return {
    action: 'close the pull request',
    consequence: `Closes the pull request ${url} unmerged; its branch ${sending.branch.name} stays.`,
    target: url,
  };
}

export async function closePull(sending: Sending, subject: Subject): Promise<void> {
  const { number, state } = requireUnmerged(await pullOf(sending, subject));
  if (state === 'open') await updatePull(sending.place, number, { state: 'closed' });
}

export async function readClosing(sending: Sending, subject: Subject): Promise<ReadBack> {
  const pull = await pullOf(sending, subject);
  const closed = pull.state === 'closed' && !isMerged(pull);
  return closed ? landedAs(pull, sending.planned, 'is closed') : { state: 'absent' };
}

async function pullOf(sending: Sending, { undoing }: Subject): Promise<Pull> {
  const { place, branch } = sending;
  const number = (Opened.safeParse(undoing?.output).data ?? (await findOurs(sending)))?.number;
  if (number !== undefined) return place.client.one(pullCall(place, number), Pull);
  const message = `${place.name} has no pull request of this Goal from the branch ${branch.name}, so there is none to close.`;
  throw new CountersignError('not_found', message);
}

function requireUnmerged(pull: Pull): Pull {
  if (!isMerged(pull)) return pull;
  const message = `The pull request ${pull.html_url} has been merged, so closing it would undo nothing. Use its Revert button on GitHub.`;
  throw new CountersignError('conflict', message);
}
