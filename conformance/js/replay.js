// Runs the suite that `go run ./conformance/js/export` writes, in any host of the npm package.
/** @import { Data, Features, Model, Numbers, Params, Row, Xgeval } from 'xgeval' */

/**
 * @typedef {{ value?: unknown, error?: string }} Answer what native Go gave: a value or the message of an error
 * @typedef {Record<string, unknown>} Packed an object whose arrays are spelt `type:base64`
 * @typedef {{ id: string, metric: string, params: Params | null, data: Packed, answers: (Answer & { rows?: number })[] }} MetricCheck
 * @typedef {Answer & { method: 'predict' | 'probabilities' | 'margins' | 'leaves' | 'evaluate', options: Packed, truth?: Packed, rows?: Row[] }} Call
 * @typedef {{ id: string, files: (Answer & { content: string })[], features: string, calls: Call[] }} ModelCheck
 * @typedef {{ suites: { name: string, checks: (MetricCheck | ModelCheck)[] }[] }} Suite
 * @typedef {{ checks: number, failures: { id: string, problem: string }[], suites: { name: string, checks: number, failed: number }[] }} Report
 */

const TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array }
// This many rows fill a block of the tree walker and start another.
const MANY_ROWS = 600

/**
 * Checks that every call gives the bits, or the words of the error, that native Go gives.
 * @param {Xgeval} x
 * @param {Suite} suite
 * @param {{ onProgress?: (done: number, total: number) => unknown }} [options] a promise that it returns is awaited
 * @returns {Promise<Report>}
 */
export async function replay(x, { suites }, { onProgress } = {}) {
  const total = suites.reduce((sum, { checks }) => sum + checks.length, 0)
  /** @type {Report} */
  const report = { checks: 0, failures: [], suites: [] }
  for (const { name, checks } of suites) {
    const failedBefore = report.failures.length
    for (const check of checks) {
      try {
        if ('files' in check) replayModel(x, check)
        else replayMetric(x, check)
      } catch (error) {
        report.failures.push({ id: check.id, problem: messageOf(error) })
      }
      report.checks++
      await onProgress?.(report.checks, total)
    }
    report.suites.push({ name, checks: checks.length, failed: report.failures.length - failedBefore })
  }
  return report
}

/** @param {Xgeval} x @param {MetricCheck} check */
function replayMetric(x, { metric, params, data: packed, answers }) {
  const data = /** @type {Data} */ (unpackAll(packed))
  const options = { params: params ?? {} }
  const rows = (data.labels?.length || data.labelLower?.length || 0) / (data.targets || 1)
  for (const answer of answers) {
    const head = answer.rows === undefined ? data : cut(data, rows, 0, answer.rows)
    expect(`${answer.rows ?? 'all'} rows`, answer, () => x.score(metric, head, options))
  }
  if (answers[0].error !== undefined || data.groups) return
  const half = Math.floor(rows / 2)
  expect('streamed through a saved state', answers[0], () => {
    const state = useAndFree(x.accumulator(metric, options), (first) => first.add(cut(data, rows, 0, half)).save())
    return useAndFree(x.restore(state), (rest) => rest.add(cut(data, rows, half, rows)).result())
  })
}

/** @param {Xgeval} x @param {ModelCheck} check */
function replayModel(x, { files, features, calls }) {
  for (const file of files) {
    const load = () => x.loadModel(/** @type {Uint8Array} */ (unpack(file.content)))
    if (file.error !== undefined) expect('loading', file, load)
    else useAndFree(load(), (model) => calls.forEach((call) => replayCall(model, /** @type {Float32Array} */ (unpack(features)), call)))
  }
}

/** @param {Model} model @param {Float32Array} features @param {Call} call */
function replayCall(model, features, call) {
  const { method } = call
  const options = unpackAll(call.options)
  const what = `${method} with ${Object.keys(options).join(', ') || 'no options'}`
  if (method === 'evaluate') {
    expect(what, call, () => Object.values(model.evaluate({ features, ...unpackAll(call.truth ?? {}) }, options)))
    return
  }
  const answer = (/** @type {Features} */ rows) => model[method](rows, options)
  expect(what, call, () => answer(call.rows ?? features))
  if (call.error !== undefined || call.rows || 'baseMargin' in options) return

  // One row and many take other paths to the same bits.
  const want = /** @type {Numbers} */ (unpack(call.value))
  const columns = model.info.features.length
  const rows = features.length / columns
  expect(`${what}, one row`, { value: want.slice(0, want.length / rows) }, () => answer(features.subarray(0, columns)))
  const copies = Math.ceil(MANY_ROWS / rows)
  expect(`${what}, many rows`, { value: repeated(want, copies) }, () => answer(repeated(features, copies)))
}

/** @param {string} what @param {Answer} answer @param {() => unknown} call */
function expect(what, { value, error }, call) {
  let got
  try {
    got = call()
  } catch (thrown) {
    if (messageOf(thrown) === error) return
    throw new Error(`${what}: got "${messageOf(thrown)}", want ${error === undefined ? 'no error' : `"${error}"`}`, { cause: thrown })
  }
  if (error !== undefined) throw new Error(`${what}: no error, want "${error}"`)
  const [gots, wants] = [got, unpack(value)].map((side) => (typeof side === 'number' ? [side] : /** @type {ArrayLike<number>} */ (side)))
  for (let i = 0; i < Math.max(gots.length, wants.length); i++) {
    if (!Object.is(gots[i], wants[i])) throw new Error(`${what}: value ${i} is ${gots[i]}, want ${wants[i]}`)
  }
}

/** @param {unknown} value */
function unpack(value) {
  if (typeof value !== 'string') return value
  const [name, base64] = value.split(':')
  if (base64 === undefined) return value
  return new TYPES[/** @type {keyof typeof TYPES} */ (name)](Uint8Array.fromBase64(base64).buffer)
}

/** @param {Packed} packed @returns {object} */
function unpackAll(packed) {
  return Object.fromEntries(Object.entries(packed).flatMap(([key, value]) => (value === null ? [] : [[key, unpack(value)]])))
}

/** @param {Data} data @param {number} rows @param {number} from @param {number} to @returns {Data} */
function cut(data, rows, from, to) {
  const part = (/** @type {Numbers} */ column) => column.slice((column.length / rows) * from, (column.length / rows) * to)
  return { ...data, ...Object.fromEntries(Object.entries(data).map(([key, value]) => [key, key === 'targets' ? value : part(value)])) }
}

/** @param {Numbers} values @param {number} copies */
function repeated(values, copies) {
  const all = new Float32Array(values.length * copies)
  for (let copy = 0; copy < copies; copy++) all.set(values, copy * values.length)
  return all
}

/**
 * @template {{ free(): void }} R
 * @template T
 * @param {R} resource @param {(resource: R) => T} use
 */
function useAndFree(resource, use) {
  try {
    return use(resource)
  } finally {
    resource.free()
  }
}

/** @param {unknown} thrown */
function messageOf(thrown) {
  return thrown instanceof Error ? thrown.message : String(thrown)
}
