import type { AgentRequest } from '../adapter';
import { assistPrompt } from './assist';
import { bidPrompt } from './bid';
import { challengePrompt } from './challenge';
import { proposePrompt } from './propose';
import { reviewPrompt } from './review';
import { trialPrompt } from './trial';
import { writePrompt } from './write';

export type Told = Pick<AgentRequest, 'phase' | 'capsule'>;

/** What a turn is asked to do, in words that suit every adapter. */
interface Part {
  prompt: string;
  /** Its changes to the files are kept. */
  writes: boolean;
}

export function partOf({ phase, capsule }: Told): Part {
  switch (phase) {
    case 'propose':
      return { prompt: proposePrompt(capsule), writes: capsule.trial === true };
    case 'challenge':
      return { prompt: challengePrompt, writes: false };
    case 'bid':
      return { prompt: bidPrompt, writes: false };
    case 'review':
      return { prompt: reviewPrompt(capsule), writes: false };
    case 'execute':
      if (capsule.trial) return { prompt: trialPrompt, writes: true };
      if (capsule.role === 'writer') return { prompt: writePrompt(capsule), writes: true };
      return { prompt: assistPrompt(capsule), writes: false };
  }
}
