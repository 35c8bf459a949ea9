import { untilDecided } from '../gate/gate';
import type { GateStatus } from '../protocol/gate';
import { listenForWake } from '../run/wake';

/** Keeps the time of a `change` gate. The change itself is made with the vote that approves it. */
export function awaitChange(gateId: string): Promise<GateStatus> {
  return untilDecided(listenForWake(), gateId);
}
