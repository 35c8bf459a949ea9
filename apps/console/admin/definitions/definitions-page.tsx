'use client';

import { type Definition, DefinitionKind } from '@countersign/workflows/protocol/definitions';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { ChangeNotice } from './change-notice';
import { ChoiceList } from './choice-list';
import { DefinitionEditor } from './definition-editor';
import { DeleteDefinition } from './delete-definition';
import { ProjectFrame } from './project-frame';
import { starterOf } from './starters';

export function DefinitionsPage(): ReactNode {
  return (
    <ProjectFrame title="Definitions" about="All that has been applied, as YAML.">
      {(project) => <Definitions project={project} />}
    </ProjectFrame>
  );
}

function idOf({ kind, name }: Definition): string {
  return `${kind}/${name}`;
}

function Definitions({ project }: { project: string }): ReactNode {
  const { data, error, refetch } = useQuery(useApi().definition.all.queryOptions({ project }));
  // A stored definition's id, or the kind of a new one.
  const [chosen, setChosen] = useState<string>('agent');
  const [deletion, setDeletion] = useState<DefinitionChange | null>(null);
  if (!data) return <Pending what="the definitions" error={error} retry={refetch} />;

  const stored = data.find((definition) => idOf(definition) === chosen);
  const kind = stored?.kind ?? DefinitionKind.catch('agent').parse(chosen.split('/')[0]);
  const choices = data
    .map((it) => ({ id: idOf(it), title: it.name, detail: it.kind }))
    .sort((a, b) => a.id.localeCompare(b.id));

  function choose(id: string): void {
    setChosen(id);
    setDeletion(null);
  }

  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <div className="space-y-3">
        <ChoiceList label="Definitions" choices={choices} chosen={chosen} onChoose={choose} />
        <select
          aria-label="Write a new definition"
          className="field"
          value=""
          onChange={(event) => choose(event.target.value)}
        >
          <option value="" disabled>
            Write a new…
          </option>
          {DefinitionKind.exclude(['settings']).options.map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      </div>
      <Section title={stored ? stored.name : `New ${kind}`} aside={stored?.kind}>
        {deletion && <ChangeNotice changes={[deletion]} />}
        <DefinitionEditor
          key={stored ? chosen : kind}
          kind={kind}
          initial={stored ?? starterOf(kind, project)}
          actions={stored && <DeleteDefinition definition={stored} onDone={setDeletion} />}
        />
      </Section>
    </div>
  );
}
