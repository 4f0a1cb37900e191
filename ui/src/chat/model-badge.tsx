import { ChevronDown } from 'lucide-react';
import { useState } from 'react';
import { Link } from '../lib/router.tsx';
import { isOwner, useSession } from '../lib/session.ts';
import { ModelPicker } from '../settings/model-picker.tsx';

export function ModelBadge() {
  const session = useSession();
  const [picking, setPicking] = useState(false);
  const name = <span>{session.model?.name ?? 'No model'}</span>;
  const className = session.model ? 'model-badge' : 'model-badge unset';
  if (!isOwner(session)) return <span className={className}>{name}</span>;
  if (!session.model) {
    return (
      <Link href="/settings" className={className}>
        {name}
      </Link>
    );
  }
  return (
    <>
      <button type="button" className={className} aria-haspopup="dialog" onClick={() => setPicking(true)}>
        {name}
        <ChevronDown />
      </button>
      {picking && <ModelPicker onClose={() => setPicking(false)} />}
    </>
  );
}
