import { defineConfig } from 'vite'

export default defineConfig({
  base: './',
  oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  worker: { format: 'es' },
  // Nothing is inlined, as the page's policy lets it fetch only its own files.
  build: { outDir: '../dist/demo', emptyOutDir: true, assetsInlineLimit: 0, reportCompressedSize: false },
  preview: { host: '127.0.0.1' },
})
