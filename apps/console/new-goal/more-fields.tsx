import type { AgentSummary } from '@countersign/workflows/protocol/fit-views';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { valueAt, withoutBlanks } from './document';
import { LinesInput, SelectInput, TextInput } from './inputs';
import { optionsOf } from './staff-input';
import type { Editor } from './use-editor';

const texts = [
  {
    field: 'workspace.setup',
    label: 'Setup',
    placeholder: 'Such as npm ci',
    hint: 'Runs before the agent and the checks. List the hosts that it needs.',
  },
  {
    field: 'domain',
    label: 'Domain',
    placeholder: 'general',
    hint: 'Agents’ results are compared within a domain.',
  },
  {
    field: 'repairs',
    label: 'Repairs',
    placeholder: '2',
    hint: 'How often the agent may try again after failed checks.',
  },
  {
    field: 'deadline',
    label: 'Deadline',
    placeholder: 'None',
    hint: 'Such as `2d`. The Goal expires then, gates included.',
  },
];

const lists = [
  {
    field: 'workspace.network',
    label: 'Hosts that it may reach',
    hint: 'One a line. Left empty: none.',
  },
  {
    field: 'workspace.write',
    label: 'Paths that it may change',
    hint: 'One a line, such as `src/**`. Left empty: all.',
  },
  { field: 'constraints', label: 'Constraints', hint: 'One a line. What must hold.' },
  { field: 'done.prefer', label: 'Preferences', hint: 'One a line. A reviewer judges each.' },
  {
    field: 'capabilities',
    label: 'Capabilities',
    hint: 'One a line, from the catalog, such as `tracker.*`.',
  },
  {
    field: 'connections',
    label: 'Connections',
    hint: 'One a line. Logins that the service may use for it.',
  },
];

const risks = [
  { id: 'low', label: 'Low' },
  { id: 'medium', label: 'Medium' },
  { id: 'high', label: 'High, which needs a reviewer' },
];

const fields = [...[...texts, ...lists].map(({ field }) => field), 'risk', 'reviewer'];

export function MoreFields({
  editor,
  agents,
}: {
  editor: Editor;
  agents: AgentSummary[];
}): ReactNode {
  const [open, setOpen] = useState(false);
  // A fault is never folded away, and mending it must not fold its field.
  if (!open && fields.some((field) => editor.faults(field).length > 0)) setOpen(true);
  const set = fields.filter(
    (field) => withoutBlanks(valueAt(editor.document, field) ?? null) !== undefined,
  );
  const reviewers = [
    { id: '', label: 'None' },
    { id: 'auto', label: 'Best fit' },
    ...optionsOf(agents.filter(({ phases }) => phases.includes('review'))),
  ];
  return (
    <div className="space-y-4">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex min-h-6 w-full items-center gap-1 rounded-sm text-left text-sm"
      >
        <ChevronRight className={`size-3.5 shrink-0 text-muted ${open ? 'rotate-90' : ''}`} />
        <span className="shrink-0 font-medium">More options</span>{' '}
        <span className="ml-1 truncate text-muted">
          {set.length > 0 ? `${set.length} set` : 'Setup, network, reviewer…'}
        </span>
      </button>
      {open && (
        <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
          {texts.map((text) => (
            <TextInput key={text.field} editor={editor} {...text} />
          ))}
          <SelectInput editor={editor} field="reviewer" label="Reviewer" options={reviewers} />
          <SelectInput editor={editor} field="risk" label="Risk" options={risks} />
          {lists.map((list) => (
            <LinesInput key={list.field} editor={editor} {...list} />
          ))}
          <p className="text-muted text-sm sm:col-span-2">
            Fallbacks, adoption steps and every other field are in the YAML view. The form keeps
            them.
          </p>
        </div>
      )}
    </div>
  );
}
