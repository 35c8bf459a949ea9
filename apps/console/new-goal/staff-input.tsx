import type { AgentSummary } from '@countersign/workflows/protocol/fit-views';
import Link from 'next/link';
import { type ReactNode, useId } from 'react';
import { useRights } from '../account/use-rights';
import { ChoiceCards, Remarks } from '../ui/field';
import { isObject, listAt, textIn, valueAt } from './document';
import { SelectInput } from './inputs';
import type { Editor } from './use-editor';

type Way = 'fit' | 'agent' | 'arena';

const ways: { id: Way; label: string; about: string }[] = [
  { id: 'fit', label: 'Best fit', about: 'Chosen by past results' },
  { id: 'agent', label: 'One agent', about: 'You name it' },
  { id: 'arena', label: 'An arena', about: 'Several propose, you select' },
];

interface Props {
  editor: Editor;
  project: string;
  agents: AgentSummary[];
}

export function optionsOf(agents: AgentSummary[]): { id: string; label: string }[] {
  return agents.map(({ name, example }) => ({
    id: name,
    label: example ? `${name} (example)` : name,
  }));
}

function Tick({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}): ReactNode {
  return (
    <label className="flex min-h-7 cursor-pointer items-center gap-2 text-sm">
      <input
        type="checkbox"
        className="size-4 shrink-0 accent-accent-fill"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {label}
    </label>
  );
}

function ArenaInput({ editor, agents }: Omit<Props, 'project'>): ReactNode {
  const id = useId();
  const named = listAt(editor.document, 'arena.agents').map(textIn);
  const able = optionsOf(agents.filter(({ phases }) => phases.includes('propose')));
  const others = named.filter((name) => !able.some((option) => option.id === name));
  return (
    <fieldset aria-label="The arena" aria-describedby={id} className="min-w-0 space-y-1">
      <div className="flex flex-wrap gap-x-5">
        {[...able, ...others.map((name) => ({ id: name, label: name }))].map(
          ({ id: name, label }) => (
            <Tick
              key={name}
              label={label}
              checked={named.includes(name)}
              onChange={(checked) =>
                editor.choose({
                  'arena.agents': checked
                    ? [...named, name]
                    : named.filter((each) => each !== name),
                })
              }
            />
          ),
        )}
      </div>
      <Remarks
        id={id}
        hint="Pick two or more, or none to have them chosen by past results."
        faults={editor.faults('arena')}
      />
      <Tick
        label="Each also makes its change, so that you compare real results"
        checked={valueAt(editor.document, 'arena.trial') === true}
        onChange={(checked) => editor.choose({ 'arena.trial': checked || null })}
      />
    </fieldset>
  );
}

export function StaffInput({ editor, project, agents }: Props): ReactNode {
  const id = useId();
  const may = useRights();
  const { agent, arena } = editor.document;
  const way = isObject(arena) ? 'arena' : textIn(agent) ? 'agent' : 'fit';
  const own = agents.find(({ example }) => !example);
  const first = (own ?? agents[0])?.name ?? null;
  const pick = (chosen: Way): void =>
    editor.choose({
      agent: chosen === 'agent' ? first : null,
      arena: chosen === 'arena' ? {} : null,
    });
  return (
    <div className="space-y-2">
      <ChoiceCards legend="Who does it" options={ways} value={way} onChange={pick} />
      {way === 'fit' && <Remarks id={id} faults={editor.faults('agent')} />}
      {way === 'agent' && (
        <SelectInput editor={editor} field="agent" label="Agent" options={optionsOf(agents)} />
      )}
      {way === 'arena' && <ArenaInput editor={editor} agents={agents} />}
      {!own && (
        <p className="text-muted text-sm">
          This project has no agent of its own yet.{' '}
          {may('administer', project) ? (
            <>
              <Link href={`/agents/new?project=${project}`} className="link">
                Add an agent
              </Link>
              . What you have typed is kept.
            </>
          ) : (
            'Ask an admin to add one.'
          )}
        </p>
      )}
    </div>
  );
}
