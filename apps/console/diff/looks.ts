import { recall, remember } from '../client/storage';

const KEY = 'diffs-seen';
const MOST_REMEMBERED = 300;

/** The gates whose diff was opened in this browser, the latest last. */
export function gatesSeen(): string[] {
  return recall(KEY)?.split(' ') ?? [];
}

export function markSeen(gateId: string): void {
  const others = gatesSeen().filter((id) => id !== gateId);
  remember(KEY, [...others, gateId].slice(-MOST_REMEMBERED).join(' '));
}
