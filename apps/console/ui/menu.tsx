import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';

interface Props extends Pick<DropdownMenu.DropdownMenuProps, 'open' | 'onOpenChange'> {
  trigger: ReactNode;
  onCloseAutoFocus?: (event: Event) => void;
  children: ReactNode;
}

export function Menu({ trigger, onCloseAutoFocus, children, ...state }: Props): ReactNode {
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
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return (
    <DropdownMenu.Label className="px-2 py-1.5 text-muted text-xs">{children}</DropdownMenu.Label>
  );
}

export function MenuItem(
  props: Pick<DropdownMenu.DropdownMenuItemProps, 'onSelect' | 'children' | 'asChild'>,
): ReactNode {
  return (
    <DropdownMenu.Item
      className="flex cursor-pointer justify-between gap-6 rounded-md px-2 py-1.5 outline-none data-highlighted:bg-accent-wash data-highlighted:text-accent"
      {...props}
    />
  );
}
