import '@fontsource-variable/inter/opsz.css';
import '@fontsource-variable/inter/opsz-italic.css';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/surfaces.css';
import { Tooltip } from 'radix-ui';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { ErrorBoundary } from './components/error-boundary.tsx';
import { Toaster } from './components/toast.tsx';
import { theme } from './lib/preferences.ts';

const applyTheme = () => document.documentElement.setAttribute('data-theme', theme.get());
applyTheme();
theme.subscribe(applyTheme);

createRoot(document.getElementById('root') ?? document.body).render(
  <Tooltip.Provider delayDuration={500} disableHoverableContent>
    <ErrorBoundary>
      <App />
    </ErrorBoundary>
    <Toaster />
  </Tooltip.Provider>,
);
