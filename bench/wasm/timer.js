// Answers each line of JSON on standard input with the timing of that job: `node timer.js node|chromium`.
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { extname } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { init } from 'xgeval'
import { launchChromium } from '../../wasm/test/hosts/programs.js'
import { run } from './jobs.js'

/** @typedef {{ run: (job: any) => Promise<object>, close?: () => Promise<unknown> }} Timer */

/** @returns {Promise<Timer>} */
async function inNode() {
  const read = async (/** @type {string} */ path) => new Uint8Array(await readFile(path)).buffer
  const host = { x: await init(), read, onnx: () => import('onnxruntime-web') }
  return { run: (job) => run(host, job) }
}

/** @returns {Promise<Timer>} */
async function inChromium() {
  const types = new Map(Object.entries({ '.js': 'text/javascript', '.mjs': 'text/javascript', '.wasm': 'application/wasm' }))
  // An isolated page has a finer clock.
  const isolation = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' }
  const root = fileURLToPath(new URL('../..', import.meta.url))
  const served = [`${root}bench/wasm/`, `${root}wasm/npm/`, `${root}node_modules/onnxruntime-web/`, `${process.argv[3]}/`]
  const server = createServer(async ({ url = '' }, response) => {
    const path = fileURLToPath(new URL(url, 'file:///'))
    const body = served.some((folder) => path.startsWith(folder)) ? await readFile(path).catch(() => '') : ''
    response
      .writeHead(200, { 'content-type': types.get(extname(path)) ?? 'text/html', 'cache-control': 'no-store', ...isolation })
      .end(body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const browser = await launchChromium()
  const page = await browser.newPage()
  await page.goto(`http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}/`)
  const runner = await page.evaluateHandle(async (root) => {
    const [{ init }, { run }] = await Promise.all([import(`${root}wasm/npm/src/entry-web.js`), import(`${root}bench/wasm/jobs.js`)])
    const read = async (/** @type {string} */ path) => (await fetch(path)).arrayBuffer()
    const host = { x: await init(), read, onnx: () => import(`${root}node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs`) }
    return (/** @type {object} */ job) => run(host, job)
  }, root)
  return { run: (job) => runner.evaluate((call, job) => call(job), job), close: () => browser.close().then(() => server.close()) }
}

const timer = await (process.argv[2] === 'chromium' ? inChromium() : inNode())
for await (const line of createInterface(process.stdin)) console.log(JSON.stringify(await timer.run(JSON.parse(line))))
await timer.close?.()
