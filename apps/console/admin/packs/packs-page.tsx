'use client';

import type { Pack, PackView } from '@countersign/workflows/protocol/pack';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { Button } from '../../ui/button';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { ChangeNotice } from '../definitions/change-notice';
import { ChoiceList } from '../definitions/choice-list';
import { DefinitionEditor } from '../definitions/definition-editor';
import { DeleteDefinition } from '../definitions/delete-definition';
import { ProjectFrame } from '../definitions/project-frame';
import { starterOf } from '../definitions/starters';
import { PackFacts, PackTools } from './pack-details';
import { ServerChanges } from './server-changes';

export function PacksPage(): ReactNode {
  return (
    <ProjectFrame
      title="Packs"
      about="Any MCP server can be a pack. Its tools are pinned when you apply it, and one that changes is suspended."
    >
      {(project) => <Packs project={project} />}
    </ProjectFrame>
  );
}

function Packs({ project }: { project: string }): ReactNode {
  const api = useApi();
  const views = useQuery(api.pack.list.queryOptions({ project }));
  const definitions = useQuery(api.definition.list.queryOptions({ project, kind: 'pack' }));
  if (!views.data || !definitions.data) {
    const { error, refetch } = views.data ? definitions : views;
    return <Pending what="the packs" error={error} retry={refetch} />;
  }
  const packs = definitions.data.flatMap((it) => (it.kind === 'pack' ? [unpinned(it)] : []));
  return <Desk project={project} views={views.data} packs={packs} />;
}

function unpinned({ pinned: _, ...pack }: Pack): Pack {
  return pack;
}

function choiceOf(view: PackView): { id: string; title: string; detail: string } {
  const parts = [
    view.source === 'built-in' ? 'Built in' : `Version ${view.major}`,
    view.capabilities === 1 ? '1 capability' : `${view.capabilities} capabilities`,
    view.suspended.length > 0 && `${view.suspended.length} suspended`,
    view.awaitsApply && 'not pinned yet',
  ];
  return { id: view.name, title: view.name, detail: parts.filter(Boolean).join(' · ') };
}

interface Props {
  project: string;
  views: PackView[];
  packs: Pack[];
}

function Desk({ project, views, packs }: Props): ReactNode {
  // With no name, the editor holds a new pack.
  const [chosen, setChosen] = useState(views[0]?.name);
  const [deletion, setDeletion] = useState<DefinitionChange | null>(null);
  const view = views.find(({ name }) => name === chosen);
  const pack = packs.find(({ name }) => name === chosen);

  function choose(name?: string): void {
    setChosen(name);
    setDeletion(null);
  }

  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <div className="space-y-3">
        <ChoiceList label="Packs" choices={views.map(choiceOf)} chosen={chosen} onChoose={choose} />
        <Button onClick={() => choose()}>
          <Plus /> New pack
        </Button>
      </div>
      <div key={view?.name} className="min-w-0 space-y-6">
        {deletion && <ChangeNotice changes={[deletion]} />}
        {view && <PackFacts view={view} />}
        {view && pack && <ServerChanges view={view} pack={pack} />}
        {view && <PackTools project={project} view={view} />}
        {view?.source !== 'built-in' && (
          <Section title={pack ? 'Definition' : 'New pack'}>
            <DefinitionEditor
              key={pack?.major}
              kind="pack"
              initial={pack ?? starterOf('pack', project)}
              actions={pack && <DeleteDefinition definition={pack} onDone={setDeletion} />}
            />
          </Section>
        )}
      </div>
    </div>
  );
}
