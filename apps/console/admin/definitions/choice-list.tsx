import type { ReactNode } from 'react';

interface Props {
  label: string;
  choices: { id: string; title: string; detail: string }[];
  chosen: string | undefined;
  onChoose(id: string): void;
}

/** The list beside an editor, which says what the editor holds. */
export function ChoiceList({ label, choices, chosen, onChoose }: Props): ReactNode {
  if (choices.length === 0) return null;
  return (
    <ul aria-label={label} className="panel max-h-56 divide-y overflow-y-auto lg:max-h-[60vh]">
      {choices.map(({ id, title, detail }) => (
        <li key={id}>
          <button
            type="button"
            aria-current={id === chosen}
            onClick={() => onChoose(id)}
            className="block w-full px-3 py-2 text-left -outline-offset-2 hover:bg-sunken aria-[current=true]:bg-sunken aria-[current=true]:shadow-[inset_2px_0_var(--color-accent-fill)]"
          >
            <span className="block truncate font-medium text-sm">{title}</span>
            <span className="wrap-anywhere block text-muted text-xs">{detail}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
