import { type ComponentProps, type KeyboardEvent, type RefObject, useLayoutEffect } from 'react';
import { isTouchScreen } from '../lib/use-media.ts';

interface TextBoxProps extends Omit<ComponentProps<'textarea'>, 'onSubmit'> {
  ref: RefObject<HTMLTextAreaElement | null>;
  value: string;
  onValue(text: string): void;
  onSubmit(): void;
  /** What a key does, where it should not do its usual work. */
  actionOf(event: KeyboardEvent): (() => void) | undefined;
}

/** Where a message is written: it grows with its text, and Enter submits. */
export function TextBox({ ref, value, onValue, onSubmit, actionOf, ...props }: TextBoxProps) {
  useLayoutEffect(() => {
    if (!ref.current) return;
    ref.current.style.height = '';
    if (value) ref.current.style.height = `${ref.current.scrollHeight}px`;
  }, [ref, value]);

  function onKeyDown(event: KeyboardEvent) {
    // Safari ends a composition before its Enter arrives, and marks that key with code 229.
    if (event.nativeEvent.isComposing || event.keyCode === 229) return;
    const submits = event.key === 'Enter' && !event.shiftKey && (event.ctrlKey || event.metaKey || !isTouchScreen());
    const action = actionOf(event) ?? (submits ? onSubmit : undefined);
    if (!action) return;
    event.preventDefault();
    action();
  }
  return (
    <textarea
      ref={ref}
      rows={1}
      dir="auto"
      value={value}
      onChange={(event) => onValue(event.target.value)}
      onKeyDown={onKeyDown}
      {...props}
    />
  );
}
