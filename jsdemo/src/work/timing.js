/** @import { Job, Timing } from '../types.js' */
import { init } from 'xgeval'
import { plain } from '../../../bench/wasm/plain.js'

const METRICS = ['rmse', 'mae', 'mape', 'rmsle', 'mphe', 'logloss', 'error', 'poisson-nloglik', 'gamma-deviance']
const TRIALS = 5
// Browsers blur their clocks to as much as a millisecond.
const SHORTEST_TRIAL_MS = 30

/**
 * Times xgeval and a plain loop on the same random rows.
 * @param {{ rows: number }} request @param {Job<Timing[]>} job
 */
export async function time({ rows }, job) {
  const x = await init()
  const predictions = new Float32Array(rows).map(() => 0.01 + 0.98 * Math.random())
  const outcomes = predictions.map((p) => Number(Math.random() < p))
  const amounts = predictions.map((p) => p * (0.5 + Math.random()))

  /** @type {Timing[]} */
  const timings = []
  for (const metric of METRICS) {
    await job.progress('Timing', timings.length / METRICS.length)
    const labels = ['logloss', 'error', 'poisson-nloglik'].includes(metric) ? outcomes : amounts
    const [loop, core] = [() => plain[metric](predictions, labels), () => x.score(metric, { predictions, labels })]
    const timing = { metric, plainMs: Infinity, xgevalMs: Infinity, difference: Math.abs(loop() / core() - 1) }
    for (let trial = 0; trial < TRIALS; trial++) {
      timing.plainMs = Math.min(timing.plainMs, millisecondsOf(loop))
      timing.xgevalMs = Math.min(timing.xgevalMs, millisecondsOf(core))
    }
    timings.push(timing)
    job.show(timings)
  }
  return timings
}

/** @param {() => number} call */
function millisecondsOf(call) {
  const start = performance.now()
  for (let calls = 1; ; calls++) {
    // Using the result keeps the compiler from dropping the work.
    if (Number.isNaN(call())) throw new Error('a metric is not a number')
    const elapsed = performance.now() - start
    if (elapsed >= SHORTEST_TRIAL_MS) return elapsed / calls
  }
}
