import type { Verb } from '@countersign/workflows/protocol/gate';
import type { GateView } from '@countersign/workflows/protocol/views';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { useApi } from '../client/api';
import { recall, remember } from '../client/storage';
import { useLineComments } from '../diff/use-line-comments';
import { useSeen } from './use-seen';
import { useTriage } from './use-triage';

export interface Voting {
  comment: string;
  /** How many comments on the diff's lines go with the vote, whatever its verb. */
  lineComments: number;
  setComment(text: string): void;
  cast(verb: Verb, choice?: string): void;
  /** Has the page go to the next gate once a vote is taken. */
  moveOnAfterwards(): void;
  /** False for the first moment, in which nothing is approved. */
  seen: boolean;
  sending: boolean;
  error: unknown;
}

/** The comment outlasts errors, refreshes and reloads. Only a vote that was taken clears it. */
export function useVote(gate: GateView): Voting {
  const api = useApi();
  const queryClient = useQueryClient();
  const draftKey = `comment.${gate.id}`;
  const [comment, setTyped] = useState(() => recall(draftKey) ?? '');
  const { drafts, clear } = useLineComments(gate.id);
  const queryKey = api.gate.show.queryKey({ id: gate.id });
  const seen = useSeen();
  const { moveOn } = useTriage(gate.id);
  const movesOn = useRef(false);

  function setComment(text: string): void {
    setTyped(text);
    remember(draftKey, text);
  }

  const vote = useMutation(
    api.gate.vote.mutationOptions({
      onSuccess: (decided) => {
        setComment('');
        clear();
        queryClient.setQueryData(queryKey, decided);
        // What came of the vote is told at the top, and the voter may be far down a diff.
        scrollTo(0, 0);
        if (movesOn.current) moveOn();
      },
      onSettled: () => void queryClient.invalidateQueries({ queryKey }),
    }),
  );
  return {
    comment,
    setComment,
    lineComments: drafts.length,
    seen,
    moveOnAfterwards: () => {
      movesOn.current = true;
    },
    sending: vote.isPending,
    error: vote.error,
    cast: (verb, choice) => {
      if (!vote.isPending && (seen || verb !== 'approve'))
        vote.mutate({
          id: gate.id,
          digest: gate.digest,
          verb,
          choice,
          comment: comment.trim(),
          lineComments: drafts,
        });
    },
  };
}
