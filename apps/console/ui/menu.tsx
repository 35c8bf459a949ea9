import { useQuery } from '@tanstack/react-query';
import {
  cloneElement,
  type HTMLAttributes,
  type ReactElement,
  type ReactNode,
  useState,
} from 'react';

export interface MenuItem {
  id: string;
  label: ReactNode;
  /** `preventDefault` keeps the menu open. */
  onSelect(event: Event): void;
}

export interface MenuProps {
  trigger: ReactElement<HTMLAttributes<HTMLElement>>;
  heading: ReactNode;
  items: MenuItem[];
  open?: boolean;
  onOpenChange?(open: boolean): void;
  onCloseAutoFocus?(event: Event): void;
}

/** Fetches its code when it is first opened, since that is a twelfth of a gate page's JavaScript. */
export function Menu(props: MenuProps): ReactNode {
  const [ownOpen, setOwnOpen] = useState(false);
  const { trigger, open = ownOpen, onOpenChange = setOwnOpen } = props;
  const [wasOpened, setWasOpened] = useState(false);
  if (open && !wasOpened) setWasOpened(true);
  // With `lazy`, a failure to load would take the whole page away.
  const { data: loaded } = useQuery({
    queryKey: ['menu'],
    queryFn: async () => ({ Menu: (await import('./loaded-menu')).LoadedMenu }),
    enabled: wasOpened,
    staleTime: 'static',
    meta: { immutable: true },
  });
  if (loaded && wasOpened)
    return <loaded.Menu {...props} open={open} onOpenChange={onOpenChange} />;
  return cloneElement(trigger, {
    'aria-haspopup': 'menu',
    'aria-expanded': false,
    onClick: () => onOpenChange(true),
  });
}
