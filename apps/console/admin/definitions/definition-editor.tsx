'use client';

import type { Definition, DefinitionKind } from '@countersign/workflows/protocol/definitions';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { explain, useApi } from '../../client/api';
import { Button } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { ChangeNotice } from './change-notice';
import { toYaml } from './to-yaml';
import { useReading } from './use-reading';
import { YamlField } from './yaml-field';

interface Props {
  kind: DefinitionKind;
  /** YAML, or a definition. Give the editor a new `key` to start again from another. */
  initial: string | object;
  /** More buttons, beside Apply. */
  actions?: ReactNode;
  /** Shown under the editor while its text is sound. */
  preview?(definitions: Definition[]): ReactNode;
  onApplied?(changes: DefinitionChange[]): void;
}

export function DefinitionEditor({ kind, initial, actions, preview, onApplied }: Props): ReactNode {
  const queryClient = useQueryClient();
  const [text, setText] = useState(() => (typeof initial === 'string' ? initial : toYaml(initial)));
  const { reading, current, read } = useReading(text);
  const store = useMutation(useApi().definition.apply.mutationOptions());
  const apply = useMutation({
    async mutationFn() {
      const { definitions, problems } = await read(text);
      return problems.length > 0 ? null : store.mutateAsync({ definitions });
    },
    onSuccess: (changes) => {
      void queryClient.invalidateQueries();
      if (changes) onApplied?.(changes);
    },
  });

  return (
    <div className="min-w-0 space-y-3">
      <YamlField
        label={`The ${kind}, as YAML`}
        text={text}
        problems={reading?.problems ?? []}
        onChange={(typed) => {
          setText(typed);
          if (!apply.isPending) apply.reset();
        }}
      />
      <div className="flex flex-wrap items-center gap-2">
        <Button
          variant="primary"
          aria-disabled={apply.isPending}
          onClick={() => apply.isPending || apply.mutate()}
        >
          Apply
        </Button>
        {actions}
      </div>
      {apply.error && (
        <Notice tone="bad" role="alert">
          <p className="wrap-anywhere whitespace-pre-line">{explain(apply.error)}</p>
        </Notice>
      )}
      {apply.data === null && (
        <Notice tone="bad" role="alert">
          Nothing was applied. Mend the problems above first.
        </Notice>
      )}
      {apply.data && <ChangeNotice changes={apply.data} />}
      {preview && reading?.problems.length === 0 && (
        <div aria-busy={!current}>{preview(reading.definitions)}</div>
      )}
    </div>
  );
}
