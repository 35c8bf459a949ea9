import { ModelApi } from '@countersign/workflows/protocol/definitions';
import type { ComponentProps, ReactNode } from 'react';
import { ChoiceCards, controlClasses, Field, verbatim } from '../../ui/field';
import { type Answers, type Faults, NEW_PROVIDER, OWN_LOGIN } from './answers';
import { apiLabels, programLabels, programOf, providersFor, type Setting } from './suggestions';

const ways: { id: Answers['way']; label: string; about: string }[] = [
  { id: 'program', label: 'A coding agent', about: 'Claude Code, Codex, Gemini CLI and others' },
  { id: 'model', label: 'Only a model', about: 'Nothing to install. A key, or a local server' },
  { id: 'command', label: 'Your own command', about: 'Any program that edits files' },
];

export interface Sheet {
  answers: Answers;
  faults: Faults;
  setting: Setting;
  answer(change: Partial<Answers>): void;
}

interface Asked {
  sheet: Sheet;
  field: keyof Answers;
  label: string;
  hint?: string;
}

function Question({
  sheet,
  field,
  label,
  hint,
  ...rest
}: Asked & ComponentProps<'input'>): ReactNode {
  return (
    <Field label={label} hint={hint} faults={[sheet.faults[field] ?? []].flat()}>
      {(control) => (
        <input
          {...control}
          {...verbatim}
          className={controlClasses}
          value={sheet.answers[field]}
          onChange={(event) => sheet.answer({ [field]: event.target.value })}
          {...rest}
        />
      )}
    </Field>
  );
}

function Pick({
  sheet,
  field,
  label,
  hint,
  options,
}: Asked & { options: [id: string, label: string][] }): ReactNode {
  return (
    <Field label={label} hint={hint} faults={[sheet.faults[field] ?? []].flat()}>
      {(control) => (
        <select
          {...control}
          className={controlClasses}
          value={sheet.answers[field]}
          onChange={(event) => sheet.answer({ [field]: event.target.value })}
        >
          {options.map(([id, text]) => (
            <option key={id} value={id}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

function CommandFields({ sheet }: { sheet: Sheet }): ReactNode {
  return (
    <div className="space-y-4">
      <Question
        sheet={sheet}
        field="command"
        label="Command"
        placeholder="Such as node /home/you/agent.mjs"
        className={`${controlClasses} font-mono`}
        hint="It starts in a private copy of the repository, with the Goal as JSON on standard input. It edits files, prints a summary and exits 0."
      />
      <Field
        label="Other folders that it may read"
        hint="One a line. In its sandbox it sees only the repository, its program and its script."
        faults={[sheet.faults.mounts ?? []].flat()}
      >
        {(control) => (
          <textarea
            {...control}
            {...verbatim}
            rows={2}
            className={`${controlClasses} block`}
            value={sheet.answers.mounts}
            onChange={(event) => sheet.answer({ mounts: event.target.value })}
          />
        )}
      </Field>
    </div>
  );
}

function ProviderFields({ sheet, apis }: { sheet: Sheet; apis: ModelApi[] }): ReactNode {
  const price = { sheet, inputMode: 'decimal', placeholder: 'Built in' } as const;
  return (
    <>
      <Pick
        sheet={sheet}
        field="api"
        label="API"
        options={apis.map((api) => [api, apiLabels[api]])}
      />
      <Question sheet={sheet} field="url" label="Address" placeholder="The maker’s own" />
      <div className="sm:col-span-2">
        <Question
          sheet={sheet}
          field="key"
          label="Where the key is"
          placeholder="None needed"
          hint="The name of a variable that was set when Countersign started, or the path of a file that holds the key. The key is never stored, and the agent never sees it."
        />
      </div>
      <Question
        {...price}
        field="input"
        label="Dollars a million input tokens"
        hint="Only for a model that is not well known."
      />
      <Question {...price} field="output" label="Dollars a million output tokens" />
    </>
  );
}

function ModelFields({ sheet }: { sheet: Sheet }): ReactNode {
  const { answers, setting } = sheet;
  const program = programOf(answers, setting);
  const means = providersFor(program, setting).map(({ name }): [string, string] => [
    name,
    `The provider ${name}`,
  ]);
  means.push([NEW_PROVIDER, 'A new provider: a key or a server']);
  if (program?.hasLogin) means.push([OWN_LOGIN, 'My own subscription']);
  const unmetered = 'It borrows your login on the service’s machine. Its cost is not metered.';
  return (
    <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
      <Pick
        sheet={sheet}
        field="provider"
        label="Model access"
        options={means}
        hint={answers.provider === OWN_LOGIN ? unmetered : undefined}
      />
      <Question sheet={sheet} field="model" label="Model" />
      {answers.provider === NEW_PROVIDER && (
        <ProviderFields sheet={sheet} apis={program?.apis ?? ModelApi.options} />
      )}
    </div>
  );
}

export function AgentFields({ sheet }: { sheet: Sheet }): ReactNode {
  const { answers, setting, answer } = sheet;
  const program = programOf(answers, setting);
  return (
    <div className="panel divide-y *:p-4 sm:*:p-5">
      <div className="space-y-4">
        <ChoiceCards
          legend="What it is"
          options={ways}
          value={answers.way}
          onChange={(way) => answer({ way })}
        />
        <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
          {program && (
            <Pick
              sheet={sheet}
              field="profile"
              label="Program"
              options={setting.programs.map(({ profile }) => [profile, programLabels[profile]])}
              hint={`Install it with \`npm install -g ${program.npmPackage}\``}
            />
          )}
          <Question
            sheet={sheet}
            field="name"
            label="Name"
            hint="What Goals and Receipts call it."
          />
        </div>
      </div>
      {answers.way === 'command' ? <CommandFields sheet={sheet} /> : <ModelFields sheet={sheet} />}
    </div>
  );
}
