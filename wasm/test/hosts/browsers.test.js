import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { extname, join, resolve } from 'node:path'
import { json } from 'node:stream/consumers'
import { test } from 'node:test'
import { build } from 'vite'
import { launchChromium, program } from './programs.js'
import { assertConforms } from './report.js'

const PAGE = 'wasm/test/hosts/index.html'
const PACKAGE = '/node_modules/xgeval'
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' }
const timeout = 300_000

// The proxy is our own server, which turns away whatever Firefox would ask of other hosts.
const firefoxPreferences = (port) => ({
  'network.proxy.type': 1,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.http_port': port,
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.ssl_port': port,
  'network.proxy.allow_bypass': false,
  'network.proxy.failover_direct': false,
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
})

async function content(path) {
  if (path === '/untyped.wasm') return ['application/octet-stream', await readFile(`.${PACKAGE}/xgeval.wasm`)]
  const type = TYPES[extname(path)] ?? 'application/json'
  if (!path.endsWith('/hosts/check.js')) return [type, await readFile(`.${path}`)]
  // This stands for an import map, which neither workers nor the policy would take.
  const { exports } = JSON.parse(await readFile(`.${PACKAGE}/package.json`, 'utf8'))
  return [type, (await readFile(`.${path}`, 'utf8')).replace("'xgeval'", `'${PACKAGE}/${exports['.'].default}'`)]
}

async function serve(t) {
  const server = createServer(async (request, response) => {
    try {
      assert.ok(request.url.startsWith('/'))
      if (request.url === '/report') server.emit('report', await json(request))
      const [type, body] = await content(new URL(request.url, 'http://127.0.0.1').pathname)
      response.writeHead(200, { 'content-type': type, 'content-security-policy': POLICY }).end(body)
    } catch {
      response.writeHead(404).end()
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close().closeAllConnections())
  const { port } = server.address()
  return { port, origin: `http://127.0.0.1:${port}`, reported: once(server, 'report') }
}

function assertReports([{ page, worker, url, module, absent, evalAllowed }]) {
  assertConforms(page)
  assertConforms(worker)
  for (const { checks, failures } of [url, module]) assert.deepEqual([checks > 0, failures], [true, []])
  assert.match(absent.failures[0].problem, /XgevalError.*absent\.wasm answered 404/)
  assert.equal(evalAllowed, false)
}

async function visitInChromium(t, path) {
  const { origin, reported } = await serve(t)
  const browser = await launchChromium()
  t.after(() => browser.close())
  const page = await browser.newPage()
  const crashed = new Promise((_, reject) => page.on('pageerror', reject))
  await page.goto(`${origin}/${path}`, { waitUntil: 'commit' })
  assertReports(await Promise.race([reported, crashed]))
}

test('Chromium: a page and a Web Worker', { timeout }, (t) => visitInChromium(t, PAGE))

test('Chromium: a Vite build of them', { timeout }, async (t) => {
  await build({ root: resolve(PAGE, '..'), base: './', logLevel: 'error', build: { outDir: resolve('built'), emptyOutDir: true } })
  await visitInChromium(t, 'built/index.html')
})

test('Firefox: a page and a Web Worker', { timeout }, async (t) => {
  const { port, origin, reported } = await serve(t)
  const profile = await mkdtemp(join(tmpdir(), 'xgeval-firefox-'))
  const preferences = Object.entries(firefoxPreferences(port)).map((pair) => `user_pref(${pair.map((part) => JSON.stringify(part))});\n`)
  await writeFile(join(profile, 'user.js'), preferences)
  const firefox = spawn(
    program('FIREFOX', 'firefox-esr', 'firefox'),
    ['--headless', '--no-remote', '--profile', profile, `${origin}/${PAGE}`],
    {
      stdio: 'ignore',
    },
  )
  const exited = once(firefox, 'exit')
  t.after(async () => {
    firefox.kill()
    await exited
    await rm(profile, { recursive: true, force: true, maxRetries: 5 })
  })
  assertReports(await Promise.race([reported, exited.then(() => assert.fail('Firefox ended early'))]))
})
