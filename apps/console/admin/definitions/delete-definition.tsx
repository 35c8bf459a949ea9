import type { Definition } from '@countersign/workflows/protocol/definitions';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { Button } from '../../ui/button';
import { Confirm } from '../../ui/confirm';

interface Props {
  definition: Definition;
  onDone(change: DefinitionChange): void;
}

export function DeleteDefinition({ definition, onDone }: Props): ReactNode {
  const { kind, project, name } = definition;
  const queryClient = useQueryClient();
  const remove = useMutation(useApi().definition.delete.mutationOptions());

  async function act(): Promise<void> {
    onDone(await remove.mutateAsync({ kind, project, name }));
    await queryClient.invalidateQueries();
  }

  if (kind === 'settings') return null;
  return (
    <Confirm
      trigger={<Button>Delete</Button>}
      title={`Delete the ${kind} ${name}?`}
      label={`Delete the ${kind}`}
      variant="danger"
      act={act}
    >
      It stops being in force. The audit log keeps what it said.
    </Confirm>
  );
}
