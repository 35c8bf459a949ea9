import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useId } from 'react';
import { useApi } from '../client/api';
import { controlClasses, Field } from '../ui/field';
import { Pending } from '../ui/pending';
import { Attachments } from './attachments';
import { ChecksInput } from './checks-input';
import { textIn } from './document';
import { SelectInput, TextInput } from './inputs';
import { MoreFields } from './more-fields';
import { StaffInput } from './staff-input';
import type { Editor } from './use-editor';

interface Props {
  editor: Editor;
  project: string;
  projects: string[];
}

function Repository({ editor }: { editor: Editor }): ReactNode {
  const list = useId();
  const { data: settings } = useQuery(useApi().settings.show.queryOptions());
  return (
    <div className="grid grid-cols-1 gap-4 sm:grid-cols-[3fr_2fr]">
      <TextInput
        editor={editor}
        field="workspace.git"
        label="Repository"
        list={list}
        placeholder="/home/you/app or a git URL"
        hint="The agent works on a private copy. Left empty: an empty folder."
      />
      <TextInput
        editor={editor}
        field="workspace.ref"
        label="Branch or commit"
        placeholder="HEAD"
      />
      <datalist id={list}>
        {settings?.repositories.map((listed) => (
          <option key={listed} value={listed.replace(/\*.*/, '')} />
        ))}
      </datalist>
    </div>
  );
}

export function GoalFields({ editor, project, projects }: Props): ReactNode {
  const { data: agents, error, refetch } = useQuery(useApi().fit.agents.queryOptions({ project }));
  return (
    <div className="panel divide-y *:p-4 sm:*:p-5">
      <div className="space-y-4">
        {projects.length > 1 && (
          <SelectInput
            editor={editor}
            field="project"
            label="Project"
            options={projects.map((id) => ({ id, label: id }))}
          />
        )}
        <TextInput
          editor={editor}
          field="title"
          label="Title"
          placeholder="What do you want done?"
          spellCheck
        />
        <div className="space-y-2">
          <Field label="Brief" faults={editor.faults('brief')}>
            {(control) => (
              <textarea
                {...control}
                rows={4}
                placeholder="What you would tell a colleague. Markdown works."
                className={`${controlClasses} block`}
                value={textIn(editor.document.brief)}
                onChange={(event) => editor.type('brief', event.target.value)}
              />
            )}
          </Field>
          <Attachments editor={editor} project={project} />
        </div>
      </div>
      <div className="space-y-4">
        <Repository editor={editor} />
        <ChecksInput editor={editor} />
      </div>
      <div className="space-y-4">
        {agents ? (
          <StaffInput editor={editor} project={project} agents={agents} />
        ) : (
          <Pending what="the agents" error={error} retry={refetch} />
        )}
        <div className="grid grid-cols-2 gap-4 sm:grid-cols-3">
          <TextInput
            editor={editor}
            field="budget.usd"
            label="Budget in dollars"
            placeholder="5"
            inputMode="decimal"
          />
          <TextInput editor={editor} field="budget.time" label="Working time" placeholder="1h" />
        </div>
      </div>
      <MoreFields editor={editor} agents={agents ?? []} />
    </div>
  );
}
