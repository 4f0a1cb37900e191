import { Monitor, Moon, Sun } from 'lucide-react';
import { Segmented } from '../components/segmented.tsx';
import { theme } from '../lib/preferences.ts';
import { useSession } from '../lib/session.ts';
import { useStore } from '../lib/store.ts';
import { Page, PageSection } from '../shell/page.tsx';
import { ModelSetup } from './model-form.tsx';

const THEMES = [
  { value: 'system', label: 'System', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

const SHORTCUTS = [
  { does: 'Send', keys: ['Enter'] },
  { does: 'New line', keys: ['Shift', 'Enter'] },
  { does: 'Stop the reply', keys: ['Esc'] },
  { does: 'New chat', keys: [/Mac|iP/.test(navigator.userAgent) ? '⌘' : 'Ctrl', 'Shift', 'O'] },
];

export default function SettingsPage() {
  const { user } = useSession();
  return (
    <Page title="Settings">
      {user.tier === 'owner' && (
        <PageSection
          title="Model"
          description="Any provider with an OpenAI-compatible API, hosted or on your own machine."
        >
          <div className="card">
            <ModelSetup />
          </div>
        </PageSection>
      )}
      <PageSection title="Appearance" description="Kept in this browser.">
        <Segmented label="Theme" options={THEMES} value={useStore(theme)} onValue={theme.set} />
      </PageSection>
      <PageSection title="Keyboard">
        <ul className="list">
          {SHORTCUTS.map(({ does, keys }) => (
            <li key={does}>
              <span className="grow">{does}</span>
              <span className="row tight">
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </span>
            </li>
          ))}
        </ul>
      </PageSection>
    </Page>
  );
}
