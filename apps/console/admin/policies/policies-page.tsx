'use client';

import type { PolicyView } from '@countersign/workflows/protocol/policy-views';
import { plural } from '@countersign/workflows/rules/wording';
import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { useAddress } from '../../client/use-address';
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
import { useDesk } from '../definitions/use-desk';
import { recipes } from './recipes';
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

function idOf({ project, name }: { project: string; name: string }): string {
  return `${project}/${name}`;
}

function choiceOf({ policy, version }: PolicyView): { id: string; title: string; detail: string } {
  const reach = policy.scope === 'organization' ? ' · every project' : '';
  const detail = `Version ${version} · ${plural(policy.rules.length, 'rule')}${reach}`;
  return { id: idOf(policy), title: policy.name, detail };
}

function Versions({ view, chosen }: { view: PolicyView; chosen: number }): ReactNode {
  const address = useAddress();
  const choices = view.versions.map(({ version, at, by }) => ({
    id: String(version),
    title: `Version ${version}${version === view.version ? ', in force' : ''}`,
    detail: `${formatTime(at, 'short')} · ${by}`,
  }));
  return (
    <Section title="Versions">
      <ChoiceList
        label="Versions"
        choices={choices}
        chosen={String(chosen)}
        onChoose={(version) => address.set({ version })}
      />
    </Section>
  );
}

function Desk({ project, views }: { project: string; views: PolicyView[] }): ReactNode {
  const desk = useDesk((change) => (change.kind === 'policy' ? idOf(change) : null));
  const choices = views.map(choiceOf);
  const chosen = desk.chosen || choices[0]?.id;
  const view = views.find(({ policy }) => idOf(policy) === chosen);
  const recipe = recipes.find(({ id }) => id === chosen) ?? recipes[0];
  const asked = Number(useAddress().get('version'));
  const earlier = view?.versions.find(({ version }) => version === asked && asked !== view.version);
  const variant = earlier && String(earlier.version);

  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <div className="space-y-3 lg:row-start-1">
        {views.length === 0 && (
          <p className="text-muted text-sm">
            No policy governs this project, so a person is asked at every gate.
          </p>
        )}
        <ChoiceList label="Policies" choices={choices} chosen={chosen} onChoose={desk.choose} />
        {view ? (
          <>
            <Button onClick={() => desk.choose('new')}>
              <Plus /> New policy
            </Button>
            <Versions view={view} chosen={earlier?.version ?? view.version} />
          </>
        ) : (
          <Section title="Start from">
            <ChoiceList
              label="Examples"
              choices={recipes}
              chosen={recipe?.id}
              onChoose={desk.choose}
            />
          </Section>
        )}
      </div>
      <Section
        title={view?.policy.name ?? 'New policy'}
        aside="It is tested on the past as you type"
      >
        {desk.outcome && <ChangeNotice changes={desk.outcome} />}
        {earlier && (
          <Notice tone="plain">
            This started from version {earlier.version}. Applying it makes a new version.
          </Notice>
        )}
        <DefinitionEditor
          key={view ? `${chosen} ${variant}` : recipe?.id}
          kind="policy"
          initial={(earlier ?? view)?.policy ?? starterOf('policy', project, recipe?.body)}
          variant={variant}
          onApplied={view && !earlier ? undefined : desk.onCreated}
          actions={view && <DeleteDefinition definition={view.policy} onDone={desk.onDeleted} />}
          preview={(definitions) => <Trial definitions={definitions} />}
        />
      </Section>
    </div>
  );
}
