import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

const variants = {
  primary: 'border-transparent bg-accent-fill text-on-fill shadow-xs hover:brightness-110',
  danger: 'border-transparent bg-bad-fill text-on-fill shadow-xs hover:brightness-110',
  plain: 'border-line-strong bg-panel text-ink shadow-xs hover:bg-sunken',
  quiet: 'border-transparent text-muted hover:bg-sunken hover:text-ink',
};

const sizes = {
  small: 'min-h-7 px-2 text-sm',
  medium: 'min-h-8 px-3 py-1 text-sm',
  large: 'min-h-11 px-4 py-1.5 text-base lg:min-h-9',
};

interface Look {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  className?: string;
}

function classesOf({ variant = 'plain', size = 'medium', className = '' }: Look): string {
  return `inline-flex items-center justify-center gap-1.5 rounded-md border font-medium disabled:opacity-50 aria-disabled:opacity-60 print:hidden [&>svg]:size-3.5 [&>svg]:shrink-0 ${variants[variant]} ${sizes[size]} ${className}`;
}

export function Button({
  variant,
  size,
  className,
  ...rest
}: Look & ComponentProps<'button'>): ReactNode {
  return <button type="button" className={classesOf({ variant, size, className })} {...rest} />;
}

export function ButtonLink({
  variant,
  size,
  className,
  ...rest
}: Look & ComponentProps<typeof Link>): ReactNode {
  return <Link className={classesOf({ variant, size, className })} {...rest} />;
}
