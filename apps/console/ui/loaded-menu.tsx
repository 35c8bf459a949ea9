import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import type { MenuProps } from './menu';

export function LoadedMenu({
  trigger,
  heading,
  items,
  onCloseAutoFocus,
  ...state
}: MenuProps): ReactNode {
  // A modal menu locks scrolling with an inline stylesheet, which the page's policy forbids.
  return (
    <DropdownMenu.Root modal={false} {...state}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={onCloseAutoFocus}
          className="z-40 rounded-lg border border-line-strong bg-panel min-w-48 max-w-80 p-1 text-sm shadow-lg outline-none"
        >
          <DropdownMenu.Label className="px-2 py-1.5 text-muted text-xs">
            {heading}
          </DropdownMenu.Label>
          {items.map(({ id, label, onSelect }) => (
            <DropdownMenu.Item
              key={id}
              onSelect={onSelect}
              className="flex cursor-pointer justify-between gap-6 rounded-md px-2 py-1.5 outline-none data-highlighted:bg-accent-wash data-highlighted:text-accent"
            >
              {label}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
