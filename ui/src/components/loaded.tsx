import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Resource } from '../lib/use-resource.ts';
import { Button } from './button.tsx';
import { Notice } from './notice.tsx';

export function Skeleton() {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function LoadError({ message, retry }: { message: string; retry(): void }) {
  const action = (
    <Button small onClick={retry}>
      Try again
    </Button>
  );
  return (
    <Notice tone="error" action={action}>
      {message}
    </Notice>
  );
}

/** Shows a resource's data once it is there, and its loading and error states until then. */
export function Loaded<T>({ resource, children }: { resource: Resource<T>; children(data: T): ReactNode }) {
  if (resource.error) return <LoadError message={resource.error} retry={resource.reload} />;
  return resource.data === undefined ? <Skeleton /> : children(resource.data);
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
    </div>
  );
}
