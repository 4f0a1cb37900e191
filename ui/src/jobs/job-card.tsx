import { CalendarClock, Pause, Play } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { refreshApprovals } from '../approvals/approvals.ts';
import { ActionButton } from '../components/action-button.tsx';
import { ConfirmButton } from '../components/confirm-button.tsx';
import { Loaded } from '../components/loaded.tsx';
import { showToast } from '../components/toast.tsx';
import { request } from '../lib/api.ts';
import { humanize } from '../lib/format.ts';
import { useResource } from '../lib/use-resource.ts';
import type { Job } from '../lib/wire.ts';
import { JobFacts } from './job-facts.tsx';

export const pathOf = (id: string): string => `/api/jobs/${encodeURIComponent(id)}`;

interface JobCardProps {
  job: Job;
  onChanged(): Promise<unknown>;
  children?: ReactNode;
}

function Actions({ job: { id, status }, onChanged }: JobCardProps) {
  const changed = () => Promise.all([onChanged(), refreshApprovals()]);
  const act = (action: string) => () => request(`${pathOf(id)}/${action}`, { method: 'POST' }).then(changed);
  const remove = () => request(pathOf(id), { method: 'DELETE' }).then(changed);
  if (status === 'pending') {
    return (
      <div className="row">
        <ActionButton action={remove}>Reject</ActionButton>
        <ActionButton action={act('approve')}>Approve</ActionButton>
      </div>
    );
  }
  return (
    <div className="row">
      <ActionButton
        small
        action={() => act('run')().then(() => showToast('The job is running. Its result will be a new conversation.'))}
      >
        Run now
      </ActionButton>
      {status !== 'done' && (
        <ActionButton
          small
          icon={status === 'active' ? Pause : Play}
          action={act(status === 'active' ? 'pause' : 'resume')}
        >
          {status === 'active' ? 'Pause' : 'Resume'}
        </ActionButton>
      )}
      <ConfirmButton verb="Delete" name="this job" action={remove}>
        It will not run again, and its history goes with it.
      </ConfirmButton>
    </div>
  );
}

export function JobCard({ job, onChanged, children }: JobCardProps) {
  const { description, status, untrusted, prompt, nextRuns, tools, timeZone } = job;
  return (
    <section className={status === 'pending' ? 'tool-card asking' : 'tool-card'} aria-label={`Job: ${prompt}`}>
      <div className="tool-head job-head">
        <CalendarClock className="tool-icon" />
        <strong className="grow">{description}</strong>
        <span className={status === 'active' ? 'badge success' : 'tool-status'}>
          {status === 'pending' ? 'Needs your approval' : humanize(status)}
        </span>
      </div>
      <div className="tool-body">
        <JobFacts {...{ prompt, nextRuns, tools, timeZone }} />
        {untrusted && (
          <p>
            <span className="badge warning">Not in your words</span>{' '}
            <span className="hint">The model wrote this prompt after reading outside content.</span>
          </p>
        )}
        <Actions job={job} onChanged={onChanged} />
        {children}
      </div>
    </section>
  );
}

/** The job that a reply proposed, as it stands now. */
export function ProposedJob({ id }: { id: string }) {
  const job = useResource<Job>(pathOf(id));
  const pending = job.data?.status === 'pending';
  useEffect(() => void (pending && refreshApprovals()), [pending]);
  if (job.missing) return <p className="hint">The job that was proposed here has been rejected or deleted.</p>;
  return <Loaded resource={job}>{(data) => <JobCard job={data} onChanged={job.reload} />}</Loaded>;
}
