import type { StorybookConfig } from '@storybook/web-components-vite';
import { mergeConfig } from 'vite';
import { setupSources } from './setup-sources.js';

// scripts/storybook.mjs writes ./generated before it starts Storybook.
const config: StorybookConfig = {
  framework: '@storybook/web-components-vite',
  stories: ['./generated/pages/*.mdx', '../stories/*.stories.ts'],
  staticDirs: [
    { from: './generated/api', to: '/api' },
    { from: '../docs/images', to: '/images' },
    { from: '../custom-elements.json', to: '/custom-elements.json' },
  ],
  addons: ['@storybook/addon-docs', '@storybook/addon-a11y'],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  features: { backgrounds: false, interactions: false, sidebarOnboardingChecklist: false },
  // A small function that a story passes is shown as it is, so it must stay readable.
  viteFinal: (vite) => mergeConfig(vite, { plugins: [setupSources], build: { minify: false } }),
};

export default config;
