import { limits } from '@countersign/workflows/protocol/limits';
import { useMutation } from '@tanstack/react-query';
import { Paperclip, X } from 'lucide-react';
import { type ReactNode, useId, useRef } from 'react';
import { explain, useApiClient } from '../client/api';
import { base64Of } from '../client/base64';
import { Button } from '../ui/button';
import { Remarks } from '../ui/field';
import { Untrusted } from '../ui/untrusted';
import type { Draft } from './draft';
import type { Editor } from './use-editor';

export const UPLOADING = ['attaching'];

function Chip({ label, onRemove }: { label: string; onRemove(): void }): ReactNode {
  return (
    <li className="flex min-w-0 items-center rounded-md border bg-sunken pl-2 text-sm">
      <span className="min-w-0">
        <Untrusted>{label}</Untrusted>
      </span>
      <Button variant="quiet" size="small" aria-label={`Remove ${label}`} onClick={onRemove}>
        <X />
      </Button>
    </li>
  );
}

/** Uploaded files, and what else an earlier Goal brought along that no field can say. */
export function Attachments({ editor, project }: { editor: Editor; project: string }): ReactNode {
  const id = useId();
  const client = useApiClient();
  const picker = useRef<HTMLInputElement>(null);
  const { attach, dirty, team } = editor.draft.carried;

  function carry(how: (carried: Draft['carried']) => Partial<Draft['carried']>): void {
    editor.change(({ carried }) => ({ carried: { ...carried, ...how(carried) } }));
    editor.settle();
  }
  const without = (carried: Draft['carried'], name: string): typeof attach =>
    carried.attach.filter((each) => each.name !== name);

  const upload = useMutation({
    mutationKey: UPLOADING,
    async mutationFn(files: File[]) {
      const large = files.find(({ size }) => size > limits.artifactBytes);
      if (large) throw new Error(`${large.name} is over the limit of 50 MB, so none was attached.`);
      for (const file of files) {
        const { name } = file;
        const { digest } = await client.blob.upload.mutate({
          project,
          base64: await base64Of(file),
        });
        carry((carried) => ({ attach: [...without(carried, name), { name, digest }] }));
      }
    },
  });

  return (
    <div className="space-y-1.5">
      <ul aria-label="Attached" className="flex flex-wrap gap-1.5 empty:hidden">
        {attach.map(({ name }) => (
          <Chip
            key={name}
            label={name}
            onRemove={() => carry((carried) => ({ attach: without(carried, name) }))}
          />
        ))}
        {dirty && (
          <Chip
            label="The earlier Goal’s uncommitted changes"
            onRemove={() => carry(() => ({ dirty: undefined }))}
          />
        )}
        {team && (
          <Chip
            label="The earlier Goal’s team"
            onRemove={() => carry(() => ({ team: undefined }))}
          />
        )}
      </ul>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        aria-label="Files to attach"
        onChange={({ target }) => {
          upload.mutate([...(target.files ?? [])]);
          target.value = '';
        }}
      />
      <Button size="small" aria-describedby={id} onClick={() => picker.current?.click()}>
        <Paperclip /> {upload.isPending ? 'Uploading…' : 'Attach files'}
      </Button>
      <Remarks id={id} faults={upload.error ? [explain(upload.error)] : editor.faults('attach')} />
    </div>
  );
}
