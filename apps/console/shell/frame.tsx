import type { Person } from '@countersign/workflows/protocol/primitives';
import { Keyboard, Menu, Plus, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, ButtonLink } from '../ui/button';
import { Keys } from '../ui/keys';
import { AccountMenu } from './account-menu';
import { Logo } from './logo';
import { MainNav, navRow, PlaceLink } from './main-nav';
import type { Overlay } from './overlays';
import { type Abilities, goals, inbox } from './places';
import { useCommandKey } from './use-command-key';

interface Props {
  person: Person;
  can: Abilities;
  open(overlay: Overlay): void;
}

export function Sidebar({ person, can, open }: Props): ReactNode {
  return (
    <header className="fixed inset-y-0 left-0 flex w-52 flex-col gap-4 overflow-y-auto border-r bg-frame p-3 max-desk:hidden print:hidden">
      <p className="flex items-center gap-2 px-1.5 pt-1.5 font-semibold tracking-tight">
        <Logo className="size-5" />
        Countersign
      </p>
      <div className="grid gap-1.5">
        <button
          type="button"
          onClick={() => open('palette')}
          className="flex h-8 items-center gap-2 rounded-md border bg-panel pr-1.5 pl-2 text-muted text-sm hover:border-line-strong hover:text-ink"
        >
          <Search className="size-4" />
          <span className="grow text-left">Search</span>
          <Keys keys={[useCommandKey(), 'K']} />
        </button>
        {can.operate && (
          <ButtonLink href="/goals/new" prefetch={false}>
            <Plus />
            New Goal
          </ButtonLink>
        )}
      </div>
      <MainNav can={can} />
      <div className="mt-auto grid grid-cols-1 gap-px">
        <button type="button" onClick={() => open('shortcuts')} className={navRow}>
          <Keyboard />
          <span className="grow text-left">Shortcuts</span>
          <Keys keys={['?']} />
        </button>
        <AccountMenu person={person} className={navRow} />
      </div>
    </header>
  );
}

/** One row: a second would push a gate's facts off a phone's first screen. */
export function TopBar({ person, can, open }: Props): ReactNode {
  const square = 'size-9 shrink-0 [&>svg]:size-4!';
  return (
    <header className="flex h-11 items-center gap-0.5 border-b bg-frame px-1.5 sm:px-3.5 desk:hidden print:hidden">
      <Button
        variant="quiet"
        size="small"
        aria-label="Menu"
        className={square}
        onClick={() => open('menu')}
      >
        <Menu />
      </Button>
      <nav aria-label="Main" className="flex grow gap-0.5">
        {[inbox, goals].map((place) => (
          <PlaceLink
            key={place.href}
            place={place}
            className="h-8! gap-1.5! max-sm:[&>svg]:hidden"
          />
        ))}
      </nav>
      {can.operate && (
        <ButtonLink
          href="/goals/new"
          prefetch={false}
          variant="quiet"
          size="small"
          aria-label="New Goal"
          className={square}
        >
          <Plus />
        </ButtonLink>
      )}
      <Button
        variant="quiet"
        size="small"
        aria-label="Search"
        className={square}
        onClick={() => open('palette')}
      >
        <Search />
      </Button>
      <AccountMenu
        person={person}
        className="flex size-9 shrink-0 items-center justify-center rounded-md"
      />
    </header>
  );
}
