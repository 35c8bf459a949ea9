'use client';

import type { Definition, DefinitionKind } from '@countersign/workflows/protocol/definitions';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useRef } from 'react';
import { explain, useApiClient } from '../../client/api';
import { Button } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { Paragraph } from '../../ui/untrusted';
import { TryDraft } from '../../watch/try-draft';
import { ChangeNotice } from './change-notice';
import { DraftNotice } from './draft-notice';
import { DryRun } from './dry-run';
import { OpenFiles } from './open-files';
import { toYaml } from './to-yaml';
import { useDraft } from './use-draft';
import { useReading } from './use-reading';
import { YamlField, type YamlHandle } from './yaml-field';

interface Props {
  /** `file` is for any documents, and can open files. */
  kind: DefinitionKind | 'file';
  /** YAML, or a definition. Give the editor a new `key` to start again from another. */
  initial: string | { kind: string; project?: string; name?: string };
  /** Tells its draft from others that start from the same definition. */
  variant?: string;
  /** More buttons, beside Apply. */
  actions?: ReactNode;
  /** Shown under the editor while its text is sound. */
  preview?(definitions: Definition[]): ReactNode;
  onApplied?(changes: DefinitionChange[]): void;
}

function draftName({ initial, variant = '' }: Props): string {
  if (typeof initial === 'string') return initial;
  return [initial.kind, initial.project, initial.name, variant].join('/');
}

export function DefinitionEditor(props: Props): ReactNode {
  const { kind, initial, actions, preview, onApplied } = props;
  const client = useApiClient();
  const queryClient = useQueryClient();
  const field = useRef<YamlHandle>(null);
  const draft = useDraft(draftName(props), typeof initial === 'string' ? initial : toYaml(initial));
  const { reading, current, read } = useReading(draft.text);
  const apply = useMutation({
    async mutationFn({ text, dryRun }: { text: string; dryRun: boolean }) {
      const { definitions, problems } = await read(text);
      if (problems[0]?.line) field.current?.goTo(problems[0].line);
      if (problems.length > 0)
        throw new Error('Nothing was applied. Mend the problems above first.');
      if (definitions.length === 0) throw new Error('There is no definition to apply yet.');
      return client.definition.apply.mutate({ definitions, dryRun });
    },
    async onSuccess(changes, { text, dryRun }) {
      if (dryRun) return;
      // What waits at a gate may yet be rejected, so its draft is kept.
      if (!changes.some(({ gate }) => gate)) draft.settle(text);
      await queryClient.invalidateQueries();
      onApplied?.(changes);
    },
  });
  const send = (dryRun: boolean): unknown =>
    apply.isPending || apply.mutate({ text: draft.text, dryRun });

  function type(text: string): void {
    draft.type(text);
    if (!apply.isPending) apply.reset();
  }

  return (
    <div className="min-w-0 space-y-3">
      {kind === 'file' && <OpenFiles text={draft.text} onChange={type} />}
      <DraftNotice draft={draft} />
      <YamlField
        ref={field}
        label={`The ${kind}, as YAML`}
        text={draft.text}
        problems={draft.text.trim() === '' ? [] : (reading?.problems ?? [])}
        onChange={type}
        onSubmit={() => send(false)}
      />
      <div className="flex flex-wrap items-center gap-2">
        <Button variant="primary" aria-disabled={apply.isPending} onClick={() => send(false)}>
          Apply
        </Button>
        <Button aria-disabled={apply.isPending} onClick={() => send(true)}>
          Show what would change
        </Button>
        {actions}
        <p className="grow text-right text-muted text-xs">
          {apply.isPending
            ? 'Asking the service…'
            : draft.isDirty && 'A draft, kept in this browser'}
        </p>
      </div>
      {apply.error && (
        <Notice tone="bad" role="alert">
          <Paragraph>{explain(apply.error)}</Paragraph>
        </Notice>
      )}
      {apply.isSuccess &&
        (apply.variables.dryRun ? (
          <DryRun changes={apply.data} />
        ) : (
          <ChangeNotice changes={apply.data} />
        ))}
      {current && reading && <TryDraft definitions={reading.definitions} />}
      {preview && reading?.problems.length === 0 && (
        <div aria-busy={!current}>{preview(reading.definitions)}</div>
      )}
    </div>
  );
}
