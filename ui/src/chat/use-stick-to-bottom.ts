import { useCallback, useLayoutEffect, useRef, useState } from 'react';

const NEAR_PX = 48;

/** Keeps a growing list scrolled to its end, until the reader scrolls up or unfolds something. */
export function useStickToBottom() {
  const scroller = useRef<HTMLDivElement>(null);
  const stuck = useRef(true);
  const [away, setAway] = useState(false);

  const toBottom = useCallback(() => {
    stuck.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const gap = () => element.scrollHeight - element.clientHeight - element.scrollTop;
    let lastTop = 0;
    const settle = () => {
      if (stuck.current) toBottom();
      lastTop = element.scrollTop;
      setAway(gap() > NEAR_PX);
    };
    const onScroll = () => {
      const upwards = element.scrollTop < lastTop;
      // Content that shrinks also moves the position up, but leaves no gap.
      if (upwards && gap() > 2) stuck.current = false;
      else if (gap() <= NEAR_PX) stuck.current = true;
      lastTop = element.scrollTop;
      setAway(!stuck.current && gap() > NEAR_PX);
    };
    const onClick = ({ target }: Event) => {
      if (target instanceof Element && target.closest('[aria-expanded="false"]')) stuck.current = false;
    };
    const observer = new ResizeObserver(settle);
    observer.observe(element);
    observer.observe(element.firstElementChild);
    const listening = new AbortController();
    element.addEventListener('scroll', onScroll, { passive: true, signal: listening.signal });
    element.addEventListener('click', onClick, { signal: listening.signal });
    settle();
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [toBottom]);

  return { scroller, away, toBottom };
}
