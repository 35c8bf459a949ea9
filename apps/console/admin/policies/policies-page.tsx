'use client';

import type { PolicyView } from '@countersign/workflows/protocol/policy-views';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { plural } from '@countersign/workflows/rules/wording';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { Button } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { formatTime } from '../../ui/time';
import { ChangeNotice } from '../definitions/change-notice';
import { ChoiceList } from '../definitions/choice-list';
import { DefinitionEditor } from '../definitions/definition-editor';
import { DeleteDefinition } from '../definitions/delete-definition';
import { ProjectFrame } from '../definitions/project-frame';
import { starterOf } from '../definitions/starters';
import { Trial } from './trial';

export function PoliciesPage(): ReactNode {
  return (
    <ProjectFrame
      title="Policies"
      about="Rules say what goes through, what is stopped, and who is asked. Deny beats ask, and ask beats allow."
    >
      {(project) => <Policies project={project} />}
    </ProjectFrame>
  );
}

function Policies({ project }: { project: string }): ReactNode {
  const { data, error, refetch } = useQuery(useApi().policy.list.queryOptions({ project }));
  if (!data) return <Pending what="the policies" error={error} retry={refetch} />;
  return <Desk project={project} views={data} />;
}

function choiceOf({ policy, version }: PolicyView): { id: string; title: string; detail: string } {
  const reach = policy.scope === 'organization' ? ' · every project' : '';
  const detail = `Version ${version} · ${plural(policy.rules.length, 'rule')}${reach}`;
  return { id: `${policy.project}/${policy.name}`, title: policy.name, detail };
}

function Desk({ project, views }: { project: string; views: PolicyView[] }): ReactNode {
  const choices = views.map(choiceOf);
  // With no `id` the editor holds a new policy, and with no `version` the one in force.
  const [chosen, setChosen] = useState<{ id?: string; version?: string }>({ id: choices[0]?.id });
  const [deletion, setDeletion] = useState<DefinitionChange | null>(null);
  const view = views.find((each) => choiceOf(each).id === chosen.id);
  const earlier = view?.versions.find(({ version }) => String(version) === chosen.version);
  const versions = (view?.versions ?? []).map(({ version, at, by }) => ({
    id: String(version),
    title: `Version ${version}${version === view?.version ? ', in force' : ''}`,
    detail: `${formatTime(at, 'full')} · ${by}`,
  }));

  function choose(id?: string, version?: string): void {
    setChosen({ id, version });
    setDeletion(null);
  }

  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <div className="space-y-3 lg:row-start-1">
        {views.length === 0 && (
          <p className="text-muted text-sm">No policy governs this project.</p>
        )}
        <ChoiceList label="Policies" choices={choices} chosen={chosen.id} onChoose={choose} />
        <Button onClick={() => choose()}>
          <Plus /> New policy
        </Button>
        {versions.length > 0 && (
          <Section title="Versions">
            <ChoiceList
              label="Versions"
              choices={versions}
              chosen={chosen.version ?? String(view?.version)}
              onChoose={(version) => choose(chosen.id, version)}
            />
          </Section>
        )}
      </div>
      <Section title={view?.policy.name ?? 'New policy'}>
        {deletion && <ChangeNotice changes={[deletion]} />}
        {earlier && earlier.version !== view?.version && (
          <Notice tone="plain">
            This started from version {earlier.version}. Applying it makes a new version.
          </Notice>
        )}
        <DefinitionEditor
          key={view ? `${chosen.id} ${chosen.version}` : 'new'}
          kind="policy"
          initial={(earlier ?? view)?.policy ?? starterOf('policy', project)}
          actions={view && <DeleteDefinition definition={view.policy} onDone={setDeletion} />}
          preview={(definitions) => <Trial definitions={definitions} />}
        />
      </Section>
    </div>
  );
}
