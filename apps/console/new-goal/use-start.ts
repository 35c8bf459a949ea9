import { useIsMutating, useMutation, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useEffect } from 'react';
import { useApiClient } from '../client/api';
import { focusFirstFault } from '../ui/field';
import { UPLOADING } from './attachments';
import { keepDraft } from './draft';
import { examinationOf } from './examination';
import type { Editor } from './use-editor';

interface Start {
  send(form: HTMLFormElement): void;
  busy: boolean;
  error: unknown;
}

/** Submits the draft, unless its preflight refuses it. A second press sends the same key. */
export function useStart(slot: string, editor: Editor): Start {
  const client = useApiClient();
  const queryClient = useQueryClient();
  const router = useRouter();
  const uploading = useIsMutating({ mutationKey: UPLOADING }) > 0;
  const start = useMutation({
    async mutationFn(form: HTMLFormElement): Promise<{ form: HTMLFormElement; refused: boolean }> {
      const draft = editor.insist();
      // So that a reload after a lost answer still has the key.
      keepDraft(slot, draft);
      const { goal, verdict } = await queryClient.fetchQuery(examinationOf(client, draft));
      if (!goal || verdict === 'refused') return { form, refused: true };
      const { id } = await client.goal.submit.mutate({ goal, key: draft.key });
      keepDraft(slot, null);
      router.push(`/goals/${id}`);
      return { form, refused: false };
    },
  });
  const { data } = start;
  useEffect(() => {
    if (data?.refused) focusFirstFault(data.form);
  }, [data]);
  const busy = uploading || start.isPending || data?.refused === false;
  return { send: (form) => (busy ? undefined : start.mutate(form)), busy, error: start.error };
}
