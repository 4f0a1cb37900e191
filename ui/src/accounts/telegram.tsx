import { useState } from 'react';
import { ActionButton } from '../components/action-button.tsx';
import { ConfirmButton } from '../components/confirm-button.tsx';
import { CopyButton } from '../components/copy-button.tsx';
import { RelativeTime } from '../components/time.tsx';
import { request, requestJson } from '../lib/api.ts';
import { isOwner, useSession } from '../lib/session.ts';
import { useResource } from '../lib/use-resource.ts';
import type { TelegramCode, TelegramStatus } from '../lib/wire.ts';
import { PageSection } from '../shell/page.tsx';

const PATH = '/api/telegram';

function Code({ code, url, expiresAt }: TelegramCode) {
  return (
    <div className="stack grow">
      <p>Send this to the bot. Whoever sends it first acts as you, so keep it to yourself.</p>
      <div className="inset secret">
        <code>/start {code}</code>
        <CopyButton text={`/start ${code}`} label="Copy" />
      </div>
      <div className="row">
        <span className="hint grow">
          It expires <RelativeTime time={expiresAt} />.
        </span>
        {url && (
          <a className="button primary small" href={url} target="_blank" rel="noopener noreferrer">
            Open Telegram
          </a>
        )}
      </div>
    </div>
  );
}

export function TelegramSection() {
  const owner = isOwner(useSession());
  const [made, setMade] = useState<TelegramCode>();
  const code = made && Date.parse(made.expiresAt) > Date.now() ? made : undefined;
  const { data, reload } = useResource<TelegramStatus>(PATH, { pollMs: code && 2000 });
  if (!data || (!data.enabled && !owner)) return null;

  async function unlink() {
    await request(PATH, { method: 'DELETE' });
    setMade(undefined);
    await reload();
  }

  function row({ enabled, link }: TelegramStatus) {
    if (link) {
      return (
        <>
          <div className="grow">
            {link.name}
            <p className="hint">
              Linked <RelativeTime time={link.linkedAt} />
            </p>
          </div>
          <ConfirmButton verb="Unlink" name="Telegram" action={unlink}>
            The bot will stop answering that account.
          </ConfirmButton>
        </>
      );
    }
    if (!enabled) {
      return (
        <p className="hint">
          Make a bot with Telegram’s BotFather, set <code>POSTERN_TELEGRAM_TOKEN</code> to its token, and restart.
        </p>
      );
    }
    if (code) return <Code {...code} />;
    return (
      <>
        <span className="hint grow">Not linked.</span>
        <ActionButton small action={() => requestJson<TelegramCode>(`${PATH}/code`, { method: 'POST' }).then(setMade)}>
          Link Telegram
        </ActionButton>
      </>
    );
  }

  return (
    <PageSection title="Telegram" description="Chat, approve calls and get the results of jobs there.">
      <ul className="list">
        <li>{row(data)}</li>
      </ul>
    </PageSection>
  );
}
