import type { GateView } from '@countersign/workflows/protocol/views';
import type { ReactNode } from 'react';
import { useShortcuts } from '../client/use-shortcuts';
import { KeyHints } from '../ui/rows';
import type { Voting } from './use-vote';

type Choice = GateView['choices'][number];

const keys = {
  approve: { key: 'a', meaning: 'approve' },
  answer: { key: 'a', meaning: 'answer' },
  revise: { key: 'c', meaning: 'changes' },
  reject: { key: 'r', meaning: 'reject' },
};

interface Props {
  choices: Choice[];
  voting: Voting;
  /** Brings the choice on the screen, and casts nothing. */
  onKey(choice: Choice): void;
}

/** A letter leads to a choice, and only a second key casts it. The page then moves on. */
export function BallotKeys({ choices, voting, onKey }: Props): ReactNode {
  function turnTo(choice: Choice): void {
    if (!voting.seen || voting.sending) return;
    voting.moveOnAfterwards();
    onKey(choice);
  }
  useShortcuts(
    Object.fromEntries(choices.map((choice) => [keys[choice.verb].key, () => turnTo(choice)])),
  );
  // Which of the three shows depends on what has the focus in the ballot.
  return (
    <div className="pt-1 max-lg:hidden">
      <div className="group-has-[textarea:focus,[data-casts]:focus]/ballot:hidden">
        <KeyHints hints={choices.map(({ verb }) => [[keys[verb].key], keys[verb].meaning])} />
      </div>
      <div className="hidden group-has-[textarea:focus]/ballot:block">
        <KeyHints
          hints={[
            [['Ctrl', 'Enter'], 'send'],
            [['Esc'], 'back'],
          ]}
        />
      </div>
      <div className="hidden group-has-[[data-casts]:focus]/ballot:block">
        <KeyHints hints={[[['Enter'], 'confirm']]} />
      </div>
    </div>
  );
}
