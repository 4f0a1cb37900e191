import { Loaded } from '../components/loaded.tsx';
import { RelativeTime } from '../components/time.tsx';
import { humanize, plural } from '../lib/format.ts';
import { useResource } from '../lib/use-resource.ts';
import type { Quota, QuotaItem } from '../lib/wire.ts';
import { PageSection } from '../shell/page.tsx';

function QuotaRow({ name, limit, remaining, resetAt }: QuotaItem) {
  return (
    <li className="quota-row">
      <span className="grow">
        {name === 'chat' ? 'Messages' : <code>{name}</code>}
        {resetAt && (
          <small className="hint">
            Renews <RelativeTime time={resetAt} />
          </small>
        )}
      </span>
      <span className="hint">
        {remaining.toLocaleString('en')} of {limit.toLocaleString('en')} left
      </span>
      <progress value={remaining} max={limit} aria-label={`Left of ${name}`} />
    </li>
  );
}

export function QuotaSection({ tierEndsAt }: { tierEndsAt?: string | null }) {
  return (
    <Loaded resource={useResource<Quota>('/api/quota')}>
      {({ tier, windowMs, items }) => (
        <PageSection
          title="Quota"
          description={
            <>
              {humanize(tier)} tier
              {tierEndsAt && (
                <>
                  , which ends <RelativeTime time={tierEndsAt} />
                </>
              )}
              . Each count renews {plural(windowMs / 3_600_000, 'hour')} after its first use.
            </>
          }
        >
          <ul className="list">
            {items.map((item) => (
              <QuotaRow key={item.name} {...item} />
            ))}
          </ul>
        </PageSection>
      )}
    </Loaded>
  );
}
