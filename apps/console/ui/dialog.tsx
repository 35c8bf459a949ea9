import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './button';

const shapes = {
  box: 'inset-x-3 top-3 mx-auto max-h-[calc(100dvh-1.5rem)] max-w-xl rounded-xl border border-line-strong sm:top-[10vh] sm:max-h-[80vh]',
  sheet: 'inset-y-0 left-0 w-72 max-w-[85vw] border-r',
};

interface Props {
  title: string;
  shape?: keyof typeof shapes;
  /** Leaves the title to screen readers, and the padding to the content. */
  bare?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Radix's overlay adds an inline stylesheet, which the page's policy forbids. */
export function Shade(): ReactNode {
  return <div className="fixed inset-0 z-40 bg-shade" />;
}

/** Open for as long as it is rendered. The focus then returns to where it was. */
export function Dialog({ title, shape = 'box', bare, onClose, children }: Props): ReactNode {
  const [opener] = useState(() => document.activeElement);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Shade />
        <Primitive.Content
          aria-modal
          aria-describedby={undefined}
          onCloseAutoFocus={() => {
            const unclaimed = document.activeElement === document.body;
            if (unclaimed && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
          }}
          className={`fixed z-50 flex flex-col overflow-y-auto overscroll-contain bg-panel shadow-2xl outline-none ${shapes[shape]}`}
        >
          <div className={bare ? 'sr-only' : 'flex items-center justify-between py-2 pr-2 pl-4'}>
            <Primitive.Title className="font-semibold tracking-tight">{title}</Primitive.Title>
            {!bare && (
              <Button variant="quiet" size="small" aria-label="Close" onClick={onClose}>
                <X />
              </Button>
            )}
          </div>
          {bare ? children : <div className="px-4 pb-4">{children}</div>}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
