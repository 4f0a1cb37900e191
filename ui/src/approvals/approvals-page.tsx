import { ShieldCheck } from 'lucide-react';
import { useEffect } from 'react';
import { ActionButton } from '../components/action-button.tsx';
import { ItemList } from '../components/item-list.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { RelativeTime } from '../components/time.tsx';
import { request } from '../lib/api.ts';
import { Link } from '../lib/router.tsx';
import { useStore } from '../lib/store.ts';
import { useResource } from '../lib/use-resource.ts';
import type { Approval, Grant } from '../lib/wire.ts';
import { Page, PageSection } from '../shell/page.tsx';
import { revealInvisible } from '../tools/values.tsx';
import { viewOf } from '../tools/views.tsx';
import { ApprovalForm } from './approval-form.tsx';
import { approvals, refreshApprovals } from './approvals.ts';

function Pending({ approval, onAnswered }: { approval: Approval; onAnswered(): unknown }) {
  const { icon: Icon } = viewOf(approval.tool);
  return (
    <article className="tool-card asking" aria-label={approval.tool}>
      <div className="tool-head">
        <Icon className="tool-icon" />
        <h3 className="tool-name">{approval.tool}</h3>
        <span className="tool-subject">
          <RelativeTime time={approval.createdAt} />
        </span>
        {approval.conversationId && <Link href={`/c/${approval.conversationId}`}>Open the conversation</Link>}
      </div>
      <ApprovalForm approval={approval} onAnswered={onAnswered} />
    </article>
  );
}

function GrantRow({ grant, onRevoked }: { grant: Grant; onRevoked(): unknown }) {
  const revoke = () => request(`/api/grants/${grant.id}`, { method: 'DELETE' }).then(onRevoked);
  return (
    <>
      <div className="grow">
        <code>{revealInvisible(grant.destination)}</code>
        <p className="hint">
          {grant.tool} ·{' '}
          {grant.conversationId ? <Link href={`/c/${grant.conversationId}`}>one conversation</Link> : 'always'} ·
          granted <RelativeTime time={grant.createdAt} />
        </p>
      </div>
      <ActionButton small action={revoke} aria-label={`Revoke ${grant.destination}`}>
        Revoke
      </ActionButton>
    </>
  );
}

export default function ApprovalsPage() {
  const pending = useStore(approvals);
  const grants = useResource<{ items: Grant[] }>('/api/grants');
  useEffect(() => void refreshApprovals(), []);
  return (
    <Page title="Approvals">
      <PageSection title="Waiting for you" description="Calls that the gate holds, from chats and every other way in.">
        <Loaded resource={{ ...pending, reload: refreshApprovals }}>
          {(items) =>
            items.length > 0 ? (
              items.map((approval) => <Pending key={approval.id} approval={approval} onAnswered={grants.reload} />)
            ) : (
              <Empty icon={ShieldCheck} title="Nothing is waiting">
                Postern asks when a call would act on something that came from a page and not from you.
              </Empty>
            )
          }
        </Loaded>
      </PageSection>
      <PageSection title="Grants" description="Destinations that you told Postern to stop asking about.">
        <ItemList resource={grants} empty="None yet.">
          {(grant) => <GrantRow grant={grant} onRevoked={grants.reload} />}
        </ItemList>
      </PageSection>
    </Page>
  );
}
