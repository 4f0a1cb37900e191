import { type ComponentProps, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { createStore, useStore } from '../lib/store.ts';

const typesetter = createStore<typeof import('./typeset.ts') | undefined>(undefined);

/** The children are the formula as it was written, which shows for as long as it cannot be typeset. */
export function Formula({ title: tex = '', className, children }: ComponentProps<'var'>) {
  const loaded = useStore(typesetter);
  const target = useRef<HTMLSpanElement>(null);
  const [isSet, setIsSet] = useState(false);
  useEffect(() => {
    if (!loaded) import('./typeset.ts').then(typesetter.set, () => {});
  }, [loaded]);
  useLayoutEffect(() => {
    if (loaded && target.current) setIsSet(loaded.typeset(tex, target.current, className === 'display'));
  }, [loaded, tex, className]);
  return (
    <span className={`formula ${className}`} dir="ltr">
      <span ref={target} />
      {!isSet && children}
    </span>
  );
}
