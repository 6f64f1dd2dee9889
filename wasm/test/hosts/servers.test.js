import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { test } from 'node:test'
import { build } from 'esbuild'
import workerd from 'workerd'
import { assertConforms, suiteText } from './report.js'

const WORKERD_CONFIG = `
using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [(name = "main", worker = (
    compatibilityDate = "2024-09-23",
    modules = [
      (name = "edge-worker.js", esModule = embed "edge-worker.js"),
      (name = "xgeval.wasm", wasm = embed "xgeval.wasm"),
    ],
  ))],
  sockets = [(name = "http", address = "127.0.0.1:0", service = "main")],
);`

test('Deno', () => {
  const output = execFileSync(process.env.DENO ?? 'deno', ['run', '--allow-read=.', 'wasm/test/hosts/script.js'], {
    env: { ...process.env, DENO_NO_UPDATE_CHECK: '1' },
  })
  assertConforms(JSON.parse(output))
})

test('workerd', { timeout: 120_000 }, async (t) => {
  // The conditions and the treatment of .wasm are those of Wrangler's bundler.
  await build({
    entryPoints: ['wasm/test/hosts/edge-worker.js'],
    bundle: true,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    loader: { '.wasm': 'copy' },
    assetNames: '[name]',
    outdir: 'edge',
  })
  await writeFile('edge/config.capnp', WORKERD_CONFIG)
  const server = spawn(workerd.default, ['serve', 'edge/config.capnp', '--control-fd=3'], {
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  })
  t.after(() => server.kill('SIGKILL'))
  const { port } = JSON.parse(await once(server.stdio[3], 'data'))
  const response = await fetch(`http://127.0.0.1:${port}/`, { method: 'POST', body: suiteText })
  assertConforms(await response.json())
})
