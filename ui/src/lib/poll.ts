/** Runs `work` now, on coming back to the tab, and every `intervalMs` while it is in view. Returns the way to stop. */
export function poll(work: () => unknown, intervalMs: number): () => void {
  const tick = () => document.hidden || work();
  const timer = setInterval(tick, intervalMs);
  document.addEventListener('visibilitychange', tick);
  work();
  return () => {
    clearInterval(timer);
    document.removeEventListener('visibilitychange', tick);
  };
}
