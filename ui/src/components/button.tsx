import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import type { ComponentProps } from 'react';

export function Spinner() {
  return <LoaderCircle className="spinner" />;
}

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'quiet' | 'danger';
  icon?: LucideIcon;
  small?: boolean;
  /** Shows a spinner and ignores presses, but keeps the keyboard's focus. */
  busy?: boolean;
}

export function Button({ variant = 'secondary', icon: Icon, small, busy, onClick, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      className={`button ${variant}${small ? ' small' : ''}`}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...props}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

/** A button that shows only an icon; `label` is its tooltip and its accessible name. */
export function IconButton({ icon: Icon, label, className = '', ...props }: IconButtonProps) {
  return (
    <Tooltip.Root>
      {/* A tooltip that opened on focus would swallow the Escape meant for the dialog around it. */}
      <Tooltip.Trigger asChild onFocus={(event) => event.preventDefault()}>
        <button type="button" className={`icon-button ${className}`} aria-label={label} {...props}>
          <Icon />
        </button>
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="tooltip" sideOffset={6} collisionPadding={8}>
          {label}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
