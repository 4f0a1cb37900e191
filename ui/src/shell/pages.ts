import { type LucideIcon, Settings } from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { Session } from '../lib/wire.ts';

export interface PageEntry {
  path: string;
  label: string;
  icon: LucideIcon;
  /** Where its link stands: under "New chat", or in the account menu. */
  place: 'sidebar' | 'menu';
  /** Hides the link from those whom the server would refuse. */
  offered?(session: Session): boolean;
  component: ComponentType;
}

/** Every page but the chat. Each is its own script, loaded on the first visit. */
const PAGES: PageEntry[] = [
  {
    path: '/settings',
    label: 'Settings',
    icon: Settings,
    place: 'menu',
    component: lazy(() => import('../settings/settings-page.tsx')),
  },
];

export const pagesFor = (session: Session): PageEntry[] => PAGES.filter((page) => page.offered?.(session) ?? true);
