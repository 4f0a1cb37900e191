import { Component, type ReactNode } from 'react';
import { LoadError } from './loaded.tsx';

/** Keeps a part that fails to render, or whose script fails to load, from blanking the whole page. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    if (!this.state.failed) return this.props.children;
    return <LoadError message="This part of the page could not be shown." retry={() => location.reload()} />;
  }
}
