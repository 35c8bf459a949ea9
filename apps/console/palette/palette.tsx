import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { Command } from 'cmdk';
import { LoaderCircle, Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { explain } from '../client/api';
import { LONGEST_SEARCH } from '../client/use-list-state';
import type { Abilities } from '../shell/places';
import { Keys } from '../ui/keys';
import { KeyHints } from '../ui/rows';
import { commandsFor, type Entry } from './entries';
import { useLookup } from './use-lookup';

function Item({
  entry,
  value,
  onPick,
}: {
  entry: Entry;
  value: string;
  onPick(): void;
}): ReactNode {
  return (
    <Command.Item
      value={value}
      onSelect={onPick}
      className="flex h-10 cursor-pointer items-center gap-2.5 rounded-md px-2.5 text-sm data-[selected=true]:bg-accent-wash sm:h-9"
    >
      <entry.icon className="size-4 shrink-0 text-muted" />
      <span className="grow truncate">{visibleLine(entry.label)}</span>
      {entry.note && (
        <span className="max-w-2/5 shrink-0 truncate text-muted text-xs">
          {visibleLine(entry.note)}
        </span>
      )}
      {entry.keys && (
        <span aria-hidden className="max-sm:hidden">
          <Keys keys={entry.keys} />
        </span>
      )}
    </Command.Item>
  );
}

interface Props {
  can: Abilities;
  /** What was typed while this was being loaded. */
  typed: string;
  onLeave(): void;
}

export function Palette({ can, typed, onLeave }: Props): ReactNode {
  const router = useRouter();
  const [text, setText] = useState(typed);
  const [cursor, setCursor] = useState('');
  const query = text.trim();
  const { found, searching, error } = useLookup(query);
  const groups = Object.entries({ ...commandsFor(can, query), ...found }).filter(
    ([, entries]) => entries.length > 0,
  );
  const values = groups.flatMap(([title, entries]) => entries.map(({ href }) => title + href));
  const Icon = searching ? LoaderCircle : Search;

  function go({ href }: Entry): void {
    onLeave();
    router.push(href);
  }

  return (
    <Command
      label="Search or go to"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={values.includes(cursor) ? cursor : (values[0] ?? '')}
      onValueChange={setCursor}
      className="flex min-h-0 flex-col"
    >
      <div className="flex shrink-0 items-center gap-2.5 border-b px-4">
        <Icon
          className={`size-4 shrink-0 text-muted ${searching ? 'motion-safe:animate-spin' : ''}`}
        />
        <Command.Input
          autoFocus
          value={text}
          onValueChange={setText}
          maxLength={LONGEST_SEARCH}
          placeholder="Search by name or id, or go to…"
          className="h-12 min-w-0 grow text-[1rem] outline-none"
        />
      </div>
      <Command.List
        label="Results"
        className="max-h-96 scroll-py-8 overflow-y-auto overscroll-contain px-1.5"
      >
        {groups.map(([title, entries]) => (
          <Command.Group
            key={title}
            className="pb-1.5"
            heading={<p className="px-2.5 pt-2 pb-1 text-muted text-xs">{title}</p>}
          >
            {entries.map((entry) => (
              <Item
                key={entry.href}
                entry={entry}
                value={title + entry.href}
                onPick={() => go(entry)}
              />
            ))}
          </Command.Group>
        ))}
      </Command.List>
      <p role="status" className="px-4 text-center text-muted text-sm not-empty:py-6">
        {error
          ? `Could not search. ${explain(error)}`
          : groups.length === 0 && (searching ? 'Searching…' : 'Nothing matches.')}
      </p>
      <div className="shrink-0 border-t px-4 py-2 max-sm:hidden">
        <KeyHints
          hints={[
            [['↑', '↓'], 'move'],
            [['Enter'], 'open'],
            [['Esc'], 'close'],
          ]}
        />
      </div>
    </Command>
  );
}
