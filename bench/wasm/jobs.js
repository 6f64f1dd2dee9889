// Times one job of bench/wasm.py through the package's public calls, in any host.
/** @import { Data, Params, Xgeval } from 'xgeval' */
/** @import * as Onnx from 'onnxruntime-web' */
import { plain } from './plain.js'

const [WARM_MS, SAMPLE_MS, SAMPLES, BUDGET_MS] = [60, 2, 7, 1000]

/**
 * @typedef {{ x: Xgeval, read: (path: string) => Promise<ArrayBuffer>, onnx: () => Promise<typeof Onnx> }} Host
 * @typedef {{ metric: string, params: Params, plain?: boolean } & Partial<Record<keyof typeof FIELDS | 'groups', string>>} ScoreJob
 * @typedef {{ model: string, values: string, margins: string, rows: number, batch: number, copies?: number, named?: boolean, onnx?: string }} PredictJob
 */

const FIELDS = { predictions: 'predictions', labels: 'labels', weights: 'weights', lower: 'labelLower', upper: 'labelUpper' }

/** @param {Host} host @param {ScoreJob | PredictJob} job */
export function run(host, job) {
  return 'metric' in job ? score(host, job) : predict(host, job)
}

/**
 * Returns the least seconds of a call, as the harness does, once the engine has had time to optimise it.
 * @param {() => unknown} call
 */
async function best(call) {
  const time = async (/** @type {number} */ repeats) => {
    const begin = performance.now()
    for (let i = 0; i < repeats; i++) {
      const result = call()
      if (result instanceof Promise) await result
    }
    return (performance.now() - begin) / repeats
  }
  const start = performance.now()
  let least = await time(1)
  for (let repeats = 1; performance.now() - start < WARM_MS; repeats *= 2) least = await time(repeats)
  for (let sample = 0; sample < SAMPLES && (sample === 0 || performance.now() - start < BUDGET_MS); sample++) {
    await new Promise((resolve) => setTimeout(resolve)) // lets the compiler's thread have a lone core
    least = Math.min(least, await time(Math.ceil(SAMPLE_MS / least)))
  }
  return least / 1000
}

/** @param {Host} host @param {ScoreJob} job */
async function score({ x, read }, job) {
  /** @type {Record<string, Float32Array | number[]>} */
  const columns = job.groups ? { groups: Array.from(new BigInt64Array(await read(job.groups)), Number) } : {}
  for (const [key, field] of Object.entries(FIELDS)) {
    const path = job[/** @type {keyof typeof FIELDS} */ (key)]
    if (path) columns[field] = new Float32Array(await read(path))
  }
  const data = /** @type {Data & Record<'predictions' | 'labels' | 'weights', Float32Array>} */ (columns)
  const metric = Object.keys(job.params).length > 0 ? x.metric(job.metric, job.params) : job.metric
  const call = job.plain ? () => plain[job.metric](data.predictions, data.labels, data.weights) : () => x.score(metric, data)
  let value = 0
  const seconds = await best(() => (value = call()))
  if (!job.plain || data.weights) return { seconds, value }
  // Once a loop has also seen weights, Node runs it several times faster and Chromium slower. It gets its better time.
  await best(() => plain[job.metric](data.predictions, data.labels, data.predictions))
  return { seconds: Math.min(seconds, await best(call)), value }
}

/** @param {Host} host @param {PredictJob} job */
async function predict({ x, read, onnx }, job) {
  const model = x.loadModel(await read(job.model))
  const { features, outputs } = model.info
  const columns = features.length
  const values = new Float32Array(await read(job.values), 0, job.rows * columns)
  const want = new Float32Array(await read(job.margins), 0, job.rows * outputs)
  if (!model.margins(values).every((margin, i) => Object.is(margin, want[i])))
    throw new Error(`${job.model}: the margins differ from XGBoost's`)

  const batches = Array.from({ length: job.rows / job.batch }, (_, i) =>
    values.slice(i * job.batch * columns, (i + 1) * job.batch * columns),
  )
  if (job.copies) {
    batches[0] = new Float32Array(job.copies * values.length)
    for (let copy = 0; copy < job.copies; copy++) batches[0].set(values, copy * values.length)
  }
  /** @type {() => unknown} */
  let call = () => batches.forEach((batch) => model.predict(batch, { columns }))
  if (job.named) {
    const rows = batches.map((row) => JSON.parse(JSON.stringify(Object.fromEntries(features.map(({ name }, i) => [name, row[i]])))))
    call = () => rows.forEach((row) => model.predictRow(row))
  }
  if (job.onnx) call = await onnxCall(await onnx(), await read(job.onnx), values, job.rows, model.predict(values))
  const seconds = (await best(call)) / batches.length
  model.free()
  return { seconds }
}

/** @param {typeof Onnx} ort @param {ArrayBuffer} file @param {Float32Array} values @param {number} rows @param {Float32Array} want */
async function onnxCall(ort, file, values, rows, want) {
  ort.env.wasm.numThreads = 1
  ort.env.logLevel = 'error'
  const session = await ort.InferenceSession.create(file, { logSeverityLevel: 3 })
  const call = () => session.run({ rows: new ort.Tensor(values, [rows, values.length / rows]) }, ['probabilities'])
  const got = /** @type {Float32Array} */ ((await call()).probabilities.data)
  if (!want.every((p, row) => Math.abs(p - got[2 * row + 1]) < 1e-4)) throw new Error('onnxruntime gives other predictions')
  return call
}
