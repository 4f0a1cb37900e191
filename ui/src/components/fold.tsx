import { ChevronRight } from 'lucide-react';
import { Collapsible } from 'radix-ui';
import type { ReactNode } from 'react';

/** A section that starts folded. Its children are not mounted, and load nothing, until it is opened. */
export function Fold({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <Collapsible.Root className="fold">
      <Collapsible.Trigger className="fold-trigger">
        <ChevronRight />
        {label}
      </Collapsible.Trigger>
      <Collapsible.Content className="fold-content">{children}</Collapsible.Content>
    </Collapsible.Root>
  );
}
