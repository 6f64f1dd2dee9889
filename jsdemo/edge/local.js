// Bundles the Worker as Wrangler does, and serves it on loopback with workerd, Cloudflare's own runtime.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { extname, join } from 'node:path'
import { build } from 'esbuild'

/** @type {Record<string, string>} */
const MODULE_TYPES = { '.js': 'esModule', '.wasm': 'wasm', '.json': 'data', '.ubj': 'data' }
const MAIN = 'index.js'

/**
 * Starts the Worker. Port 0 is any free one.
 * @param {{ port?: number, entry?: string }} options
 */
export async function serve({ port = 0, entry = join(import.meta.dirname, MAIN) }) {
  const folder = await mkdtemp(join(tmpdir(), 'xgeval-edge-'))
  try {
    await build({
      entryPoints: [entry],
      outfile: join(folder, MAIN),
      bundle: true,
      format: 'esm',
      conditions: ['workerd', 'worker', 'browser'],
      loader: { '.wasm': 'copy', '.json': 'copy', '.ubj': 'copy' },
    })
    const config = join(folder, 'config.capnp')
    await writeFile(config, await configOf(folder, port))
    const program = createRequire(import.meta.url)('workerd').default
    const server = spawn(program, ['serve', config, '--control-fd=3'], { stdio: ['ignore', 'inherit', 'inherit', 'pipe'] })
    const ended = once(server, 'exit').then(() => Promise.reject(new Error('workerd did not start')))
    const [listening] = await Promise.race([once(/** @type {NodeJS.ReadableStream} */ (server.stdio[3]), 'data'), ended])
    return { origin: `http://127.0.0.1:${JSON.parse(listening).port}`, stop: () => server.kill('SIGKILL') }
  } finally {
    await rm(folder, { recursive: true })
  }
}

/** @param {string} folder @param {number} port */
async function configOf(folder, port) {
  const date = /compatibility_date = (".*")/.exec(await readFile(join(import.meta.dirname, 'wrangler.toml'), 'utf8'))?.[1]
  const files = new Set([MAIN, ...(await readdir(folder))])
  const modules = [...files].map((name) => `(name = "${name}", ${MODULE_TYPES[extname(name)]} = embed "${name}")`)
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [(name = "main", worker = (compatibilityDate = ${date}, modules = [${modules.join(', ')}]))],
  sockets = [(name = "http", address = "127.0.0.1:${port}", service = "main")],
);`
}

if (process.argv[1] === import.meta.filename) {
  const { origin } = await serve({ port: Number(process.argv[2] ?? 8787) })
  console.log(`The Worker listens on ${origin}`)
}
