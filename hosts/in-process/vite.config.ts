import { defineConfig } from 'vite';

// Relative addresses let the built page be put in any folder of any static host.
export default defineConfig({ base: './', worker: { format: 'es' } });
