'use client';

import type { Pack, PackView } from '@countersign/workflows/protocol/pack';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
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
import { useDesk } from '../definitions/use-desk';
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

/** What a new pack can start from. With no `body`, it is the usual starter. */
const starters: { id: string; title: string; detail: string; body?: string }[] = [
  { id: '+url', title: 'A server at an address', detail: 'Reached over HTTP, with a token' },
  {
    id: '+command',
    title: 'A server to start',
    detail: 'A command on the worker’s machine',
    body: `name: notes
mcp:
  command: [/usr/local/bin/notes-mcp-server]
readOnly: [] # the tools that only read, and so need no gate
`,
  },
];

function Desk({ project, views, packs }: Props): ReactNode {
  const desk = useDesk(({ kind, name }) => (kind === 'pack' ? name : null));
  const chosen = desk.chosen || views[0]?.name;
  const view = views.find(({ name }) => name === chosen);
  const pack = packs.find(({ name }) => name === chosen);
  const starter = starters.find(({ id }) => id === chosen) ?? starters[0];

  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <div className="space-y-3">
        <ChoiceList
          label="Packs"
          choices={views.map(choiceOf)}
          chosen={chosen}
          onChoose={desk.choose}
        />
        {view ? (
          <Button onClick={() => desk.choose('+url')}>
            <Plus /> New pack
          </Button>
        ) : (
          <Section title="Start from">
            <ChoiceList
              label="Examples"
              choices={starters}
              chosen={starter?.id}
              onChoose={desk.choose}
            />
          </Section>
        )}
      </div>
      <div key={view?.name ?? starter?.id} className="min-w-0 space-y-6">
        {desk.outcome && (
          <div className="space-y-3">
            <ChangeNotice changes={desk.outcome} />
          </div>
        )}
        {view && <PackFacts view={view} />}
        {view && pack && <ServerChanges view={view} pack={pack} />}
        {view && <PackTools project={project} view={view} />}
        {view?.source !== 'built-in' && (
          <Section
            title={pack ? 'Definition' : 'New pack'}
            aside={!pack && 'Its server is asked for its tools, on a dry run too'}
          >
            <DefinitionEditor
              key={pack?.major}
              kind="pack"
              initial={pack ?? starterOf('pack', project, starter?.body)}
              onApplied={pack ? undefined : desk.onCreated}
              actions={pack && <DeleteDefinition definition={pack} onDone={desk.onDeleted} />}
            />
          </Section>
        )}
      </div>
    </div>
  );
}
