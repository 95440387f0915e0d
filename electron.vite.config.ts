import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import { lazyBuiltIns } from './packaging/lazy-built-ins.ts';
import { bundledNotices } from './packaging/licences.ts';
import { startUpChunk } from './packaging/start-up-chunks.ts';

// The code is compiled for the Electron that runs it, which may be older than the package that gives its types.
process.env.ELECTRON_MAJOR_VER = readFileSync('.electron-version', 'utf8').split('.')[0];

/** Every `*.entry.ts` runs in a thread or process of its own, and is found by `entryUrl`. */
const entries = Object.fromEntries(
  readdirSync('src/main', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.entry.ts'))
    .map((file) => [basename(file, '.ts'), `src/main/${file}`]),
);

export default defineConfig({
  main: {
    plugins: [bundledNotices(), lazyBuiltIns()],
    build: {
      rollupOptions: {
        input: { index: 'src/main/app/index.ts', cli: 'src/main/cli/index.ts', ...entries },
        // One flat folder, so that any module finds an entry beside itself.
        output: {
          chunkFileNames: '[name]-[hash].js',
          codeSplitting: {
            includeDependenciesRecursively: false,
            groups: [{ name: startUpChunk, debugName: 'start-up' }],
          },
        },
      },
    },
  },
  preload: {
    plugins: [bundledNotices()],
    // A sandboxed preload cannot be an ES module.
    build: { rollupOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: { plugins: [react(), bundledNotices()], build: { minify: true } },
});
