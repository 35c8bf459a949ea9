'use client';

import { type Definition, DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { useQuery } from '@tanstack/react-query';
import { Download, FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { saveFile } from '../../client/save-file';
import { Button } from '../../ui/button';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Picker } from '../../ui/picker';
import { ChangeNotice } from './change-notice';
import { ChoiceList } from './choice-list';
import { DefinitionEditor } from './definition-editor';
import { DeleteDefinition } from './delete-definition';
import { ProjectFrame } from './project-frame';
import { starterOf } from './starters';
import { toYaml } from './to-yaml';
import { useDesk } from './use-desk';

const NewKind = DefinitionKind.exclude(['settings']);

export function DefinitionsPage(): ReactNode {
  return (
    <ProjectFrame title="Definitions" about="All that has been applied, as YAML.">
      {(project) => <Definitions project={project} />}
    </ProjectFrame>
  );
}

function idOf({ kind, name }: Pick<Definition, 'kind'> & { name: string }): string {
  return `${kind}/${name}`;
}

function Definitions({ project }: { project: string }): ReactNode {
  const { data, error, refetch } = useQuery(useApi().definition.all.queryOptions({ project }));
  // What is chosen is a stored definition's id, the kind of a new one, or else a file.
  const desk = useDesk((change) => (change.project === project ? idOf(change) : null));
  if (!data) return <Pending what="the definitions" error={error} retry={refetch} />;

  const stored = data.find((definition) => idOf(definition) === desk.chosen);
  const kind = stored?.kind ?? NewKind.safeParse(desk.chosen).data;
  const choices = data
    .map((it) => ({ id: idOf(it), title: it.name, detail: it.kind }))
    .sort((a, b) => a.id.localeCompare(b.id));
  const saveAll = (): void => saveFile(`${project}.yaml`, data.map(toYaml).join('---\n'));

  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <div className="space-y-3">
        <div className="flex flex-wrap gap-2">
          <Button onClick={() => desk.choose('')}>
            <FileUp /> Apply a file
          </Button>
          <Picker
            label="Write a new definition"
            every="Write a new…"
            options={NewKind.options}
            value=""
            onChange={desk.choose}
          />
        </div>
        <ChoiceList
          label="Definitions"
          choices={choices}
          chosen={desk.chosen}
          onChoose={desk.choose}
        />
        <Button variant="quiet" size="small" disabled={data.length === 0} onClick={saveAll}>
          <Download /> Download all
        </Button>
      </div>
      <Section title={stored?.name ?? (kind ? `New ${kind}` : 'Apply a file')} aside={stored?.kind}>
        {desk.outcome && <ChangeNotice changes={desk.outcome} />}
        <DefinitionEditor
          key={stored ? desk.chosen : kind}
          kind={kind ?? 'file'}
          initial={stored ?? (kind ? starterOf(kind, project) : '')}
          onApplied={kind && !stored ? desk.onCreated : undefined}
          actions={stored && <DeleteDefinition definition={stored} onDone={desk.onDeleted} />}
        />
      </Section>
    </div>
  );
}
