import type { ReactNode } from 'react';
import { LazyPalette } from '../palette/lazy-palette';
import { Dialog } from '../ui/dialog';
import { MainNav } from './main-nav';
import type { Abilities } from './places';
import { ShortcutList } from './shortcut-list';

export type Overlay = 'menu' | 'palette' | 'shortcuts';

interface Props {
  overlay: Overlay;
  can: Abilities;
  open(overlay: Overlay | null): void;
}

export function Overlays({ overlay, can, open }: Props): ReactNode {
  const close = (): void => open(null);
  switch (overlay) {
    case 'menu':
      return (
        <Dialog key={overlay} title="Countersign" shape="sheet" onClose={close}>
          <div className="-mx-2">
            <MainNav can={can} onLeave={close} />
          </div>
        </Dialog>
      );
    case 'shortcuts':
      return (
        <Dialog key={overlay} title="Keyboard shortcuts" onClose={close}>
          <ShortcutList can={can} />
        </Dialog>
      );
    case 'palette':
      return (
        <Dialog key={overlay} title="Search and commands" bare onClose={close}>
          <LazyPalette can={can} onLeave={close} />
        </Dialog>
      );
  }
}
