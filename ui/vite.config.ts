import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { listLicenses } from './sandbox/list-licenses.mjs';

export default defineConfig({
  plugins: [react()],
  worker: { plugins: () => [listLicenses()] },
  build: {
    outDir: '../dist/ui',
    emptyOutDir: true,
    license: { fileName: 'licenses.md' },
    // The server's Content-Security-Policy allows no font or script from a data: URL.
    assetsInlineLimit: 0,
    // A browser test holds the first screen to its budget, which counts gzipped bytes.
    chunkSizeWarningLimit: 800,
  },
});
