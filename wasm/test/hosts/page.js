import { check } from './check.js'

const suite = await (await fetch('/conformance.json')).json()
const sample = { suites: suite.suites.map(({ name, checks }) => ({ name, checks: checks.slice(0, 2) })) }

const worker = new Worker(new URL('./web-worker.js', import.meta.url), { type: 'module' })
const fromWorker = new Promise((resolve) => {
  worker.onmessage = ({ data }) => resolve(data)
  worker.onerror = ({ message }) => resolve({ checks: 0, failures: [{ id: 'start', problem: message }] })
})
worker.postMessage(suite)

const reports = {
  page: await check(suite),
  worker: await fromWorker,
  url: await check(sample, '/untyped.wasm'),
  module: await check(sample, { module: await WebAssembly.compile(await (await fetch('/untyped.wasm')).arrayBuffer()) }),
  absent: await check(sample, '/absent.wasm'),
  evalAllowed: allowsEval(),
}
await fetch('/report', { method: 'POST', body: JSON.stringify(reports) })

function allowsEval() {
  try {
    return globalThis.Function('return true')()
  } catch {
    return false
  }
}
