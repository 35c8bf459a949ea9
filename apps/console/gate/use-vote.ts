import type { Verb } from '@countersign/workflows/protocol/gate';
import type { GateView } from '@countersign/workflows/protocol/views';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { useApi } from '../client/api';
import { recall, remember } from '../client/storage';

export interface Voting {
  comment: string;
  setComment(text: string): void;
  cast(verb: Verb, choice?: string): void;
  sending: boolean;
  error: unknown;
}

/** The comment outlasts errors, refreshes and reloads. Only a vote that was taken clears it. */
export function useVote(gate: GateView): Voting {
  const api = useApi();
  const queryClient = useQueryClient();
  const draftKey = `comment.${gate.id}`;
  const [comment, setTyped] = useState(() => recall(draftKey) ?? '');
  const queryKey = api.gate.show.queryKey({ id: gate.id });

  function setComment(text: string): void {
    setTyped(text);
    remember(draftKey, text);
  }

  const vote = useMutation(
    api.gate.vote.mutationOptions({
      onSuccess: (decided) => {
        setComment('');
        queryClient.setQueryData(queryKey, decided);
        // What came of the vote is told at the top, and the voter may be far down a diff.
        scrollTo(0, 0);
      },
      onSettled: () => void queryClient.invalidateQueries({ queryKey }),
    }),
  );
  return {
    comment,
    setComment,
    sending: vote.isPending,
    error: vote.error,
    cast: (verb, choice) => {
      if (!vote.isPending)
        vote.mutate({ id: gate.id, digest: gate.digest, verb, choice, comment: comment.trim() });
    },
  };
}
