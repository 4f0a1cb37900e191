import { ArrowUp, Square } from 'lucide-react';
import {
  type KeyboardEvent,
  type Ref,
  useEffect,
  useId,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { IconButton } from '../components/button.tsx';
import { useSession } from '../lib/session.ts';
import { isTouchScreen } from '../lib/use-media.ts';
import type { ChatState } from './chat.ts';
import { type Command, suggestCommands } from './commands.ts';
import { useDraft } from './use-draft.ts';
import './composer.css';

export interface ComposerHandle {
  /** Puts text in the box, ready to be finished and sent. */
  fill(text: string): void;
}

interface ComposerProps {
  ref: Ref<ComposerHandle>;
  conversationId: string | undefined;
  phase: ChatState['phase'];
  onSend(text: string): Promise<boolean>;
  onStop(): void;
}

export function Composer({ ref, conversationId, phase, onSend, onStop }: ComposerProps) {
  const { model } = useSession();
  const [draft, setDraft] = useDraft(conversationId);
  const [highlighted, setHighlighted] = useState(0);
  const [dismissed, setDismissed] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const suggestions = dismissed ? [] : suggestCommands(draft);
  const active = suggestions[highlighted];
  const replying = phase === 'replying' || phase === 'reconnecting';
  const ready = phase === 'idle' && draft.trim() !== '';

  function change(text: string) {
    setDraft(text);
    setHighlighted(0);
    setDismissed(false);
  }
  function fill(text: string) {
    change(text);
    box.current?.focus();
  }
  const complete = (command: Command) => fill(`${command.name} `);

  async function submit() {
    if (!ready) return;
    change('');
    if (!(await onSend(draft.trim()))) change([draft, box.current?.value].filter(Boolean).join('\n'));
  }

  function actionOf({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): (() => void) | undefined {
    if (active) {
      const step = { ArrowDown: 1, ArrowUp: suggestions.length - 1 }[key];
      if (step !== undefined) return () => setHighlighted((highlighted + step) % suggestions.length);
      if ((key === 'Enter' || key === 'Tab') && !shiftKey) return () => complete(active);
      if (key === 'Escape') return () => setDismissed(true);
    }
    if (key === 'Escape' && replying) return onStop;
    if (key === 'Enter' && !shiftKey && (ctrlKey || metaKey || !isTouchScreen())) return submit;
    return undefined;
  }
  function onKeyDown(event: KeyboardEvent) {
    // Safari ends a composition before its Enter arrives, and marks that key with code 229.
    const action = event.nativeEvent.isComposing || event.keyCode === 229 ? undefined : actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  useImperativeHandle(ref, () => ({ fill }));
  useEffect(() => {
    if (!isTouchScreen()) box.current?.focus();
  }, []);
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = '';
    if (draft) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [draft]);

  return (
    <div className="composer">
      {active && (
        <div className="menu suggestions" role="listbox" id={listId} aria-label="Commands">
          {suggestions.map((command) => (
            <button
              type="button"
              role="option"
              key={command.name}
              id={listId + command.name}
              className="menu-item"
              tabIndex={-1}
              aria-selected={command === active}
              onClick={() => complete(command)}
            >
              <code>
                {command.name} <i>{command.argument}</i>
              </code>
              <span>{command.description}</span>
            </button>
          ))}
        </div>
      )}
      <textarea
        ref={box}
        id="composer"
        rows={1}
        dir="auto"
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={active && listId}
        aria-activedescendant={active && listId + active.name}
        placeholder={model ? 'Ask anything, or paste a link' : 'Try /fetch URL or /sanitize TEXT'}
        value={draft}
        onChange={(event) => change(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="composer-bar">
        <span className="hint composer-hint">
          <kbd>/</kbd> for commands
        </span>
        {replying ? (
          <IconButton className="send" icon={Square} label="Stop" onClick={onStop} />
        ) : (
          <IconButton className="send" icon={ArrowUp} label="Send" aria-disabled={!ready} onClick={submit} />
        )}
      </div>
    </div>
  );
}
