import assert from 'node:assert/strict'
import { readFileSync, statSync } from 'node:fs'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { init } from 'xgeval'

const manifest = JSON.parse(readFileSync('node_modules/xgeval/package.json', 'utf8'))
const MODULE = 'node_modules/xgeval/xgeval.wasm'
const data = { predictions: [1, 3], labels: [2, 2] }

test('the package needs nothing else, and its tarball is under 1 MB', () => {
  assert.deepEqual([manifest.dependencies, manifest.scripts], [undefined, undefined])
  const { size } = statSync(`../xgeval-${manifest.version}.tgz`)
  assert.ok(size < 1e6, `${size} bytes`)
})

test('init takes a URL or a compiled module, bare or named', async () => {
  const [url, module] = [pathToFileURL(MODULE), await WebAssembly.compile(readFileSync(MODULE))]
  for (const source of [url, url.href, { url }, module, { module }]) assert.equal((await init(source)).score('mae', data), 1)
})

test('init says why it cannot start, and can be called again', async () => {
  const foreign = new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))
  await assert.rejects(init(pathToFileURL('absent.wasm')), { code: 'unavailable', message: /absent\.wasm/ })
  await assert.rejects(init(foreign), { code: 'unavailable', message: /not the xgeval\.wasm of this version/ })
  await assert.rejects(init({ module: readFileSync(MODULE) }), { code: 'config', message: /compiled WebAssembly\.Module/ })
  await assert.rejects(init({ wasm: foreign }), { code: 'config', message: /unknown option "wasm"/ })
  assert.equal((await init()).score('mae', data), 1)
})
