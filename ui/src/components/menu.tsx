import { Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { createContext, type ReactNode, use, useRef } from 'react';

const Choose = createContext<(action: () => void) => void>(() => {});

interface MenuProps {
  trigger: ReactNode;
  align?: 'start' | 'end';
  children: ReactNode;
}

/** A chosen item acts once the menu has closed and its trigger has the focus, so a dialog can return it there. */
export function Menu({ trigger, align = 'start', children }: MenuProps) {
  const button = useRef<HTMLButtonElement>(null);
  const chosen = useRef<() => void>(undefined);

  function act(event: Event) {
    if (!chosen.current) return;
    event.preventDefault();
    button.current?.focus();
    chosen.current();
    chosen.current = undefined;
  }
  return (
    // A modal menu injects a <style>, which the Content-Security-Policy refuses.
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild ref={button}>
        {trigger}
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align={align} sideOffset={6} collisionPadding={8} onCloseAutoFocus={act}>
          <Choose
            value={(action) => {
              chosen.current = action;
            }}
          >
            {children}
          </Choose>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  icon: LucideIcon;
  danger?: boolean;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, onSelect, children }: MenuItemProps) {
  const choose = use(Choose);
  return (
    <DropdownMenu.Item className={danger ? 'menu-item danger' : 'menu-item'} onSelect={() => choose(onSelect)}>
      <Icon />
      {children}
    </DropdownMenu.Item>
  );
}

export function MenuSeparator() {
  return <DropdownMenu.Separator className="menu-separator" />;
}

/** The menu at the end of a row, behind three dots. */
export function RowMenu({ name, ...menu }: Omit<MenuProps, 'trigger'> & { name: string }) {
  const trigger = (
    <button type="button" className="icon-button" aria-label={`Options for ${name}`}>
      <Ellipsis />
    </button>
  );
  return <Menu trigger={trigger} {...menu} />;
}
