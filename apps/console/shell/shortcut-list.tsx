import type { ReactNode } from 'react';
import { Keys } from '../ui/keys';
import { type Abilities, placesFor } from './places';
import { useCommandKey } from './use-command-key';

type Shortcut = [meaning: string, ...keys: string[]];

function shortcutsFor(can: Abilities, command: string): Record<string, Shortcut[]> {
  const newGoal: Shortcut[] = can.operate ? [['New Goal', 'n']] : [];
  return {
    Anywhere: [['Search and commands', command, 'K'], ...newGoal, ['These shortcuts', '?']],
    'Go to: one key, then the other': placesFor(can).map(({ label, key }) => [label, 'g', key]),
    'In a list': [
      ['Down, up', 'j', 'k'],
      ['Open', 'Enter'],
      ['Search the list', '/'],
      ['Snooze the gate', 's'],
    ],
    'At a gate': [
      ['Approve or answer…', 'a'],
      ['Ask for changes…', 'c'],
      ['Reject…', 'r'],
      ['Confirm', 'Enter'],
      ['Send with the comment', command, 'Enter'],
      ['Pick a Proposal', '1–9'],
      ['Next, previous gate', 'j', 'k'],
      ['Snooze', 's'],
      ['Back to the Inbox', 'u'],
    ],
  };
}

export function ShortcutList({ can }: { can: Abilities }): ReactNode {
  return (
    <div className="gap-10 text-sm sm:columns-2">
      {Object.entries(shortcutsFor(can, useCommandKey())).map(([title, shortcuts]) => (
        <section key={title} className="break-inside-avoid py-2">
          <h3 className="pb-1 text-muted text-xs">{title}</h3>
          <dl>
            {shortcuts.map(([meaning, ...keys]) => (
              <div key={meaning} className="flex h-7 items-center justify-between gap-3">
                <dt>{meaning}</dt>
                <dd>
                  <Keys keys={keys} />
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  );
}
