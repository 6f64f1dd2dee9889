/** @import { Report } from '../../../conformance/js/replay.js' */
/** @import { Timing } from '../types.js' */
import { signal } from '@preact/signals'
import { amount } from '../format.js'
import { plural, sentence } from '../problem.js'
import { Runner } from '../runner.js'
import { Busy, Card } from './parts.jsx'

const TIMED_ROWS = 1_000_000

const runner = new Runner()
const conformance = signal(/** @type {Report | undefined} */ (undefined))
const timings = signal(/** @type {Timing[]} */ ([]))

async function conform() {
  conformance.value = undefined
  conformance.value = await runner.run('conform', undefined)
}

async function time() {
  timings.value = []
  timings.value = await runner.run('time', { rows: TIMED_ROWS }, (partial) => (timings.value = partial))
}

export function Check() {
  const busy = runner.busy.value
  return (
    <main class="page" aria-busy={busy}>
      <h1>Check this browser</h1>
      <p class="lead">xgeval promises the same bits everywhere, and speed. Try both on this device.</p>
      {runner.problem.value && (
        <p class="problem" role="alert">
          {runner.problem.value.message}
        </p>
      )}
      <Card
        title="Conformance"
        note="Replays the cases that hold the native library to XGBoost and scikit-learn. Every number must match the native one bit for bit, and every error word for word."
        action={
          <button type="button" class="primary" onClick={conform}>
            Run the suite
          </button>
        }
      >
        {conformance.value && <Conformance report={conformance.value} />}
      </Card>
      <Card
        title="Speed"
        note={`Scores ${plural(TIMED_ROWS, 'row')} of float32 with xgeval, copying and input checks included, and with a plain JavaScript loop that checks nothing. Each time is the best of five.`}
        action={
          <button type="button" class="primary" onClick={time}>
            Time it
          </button>
        }
      >
        {timings.value.length > 0 && <Speed timings={timings.value} />}
      </Card>
      <Busy of={runner} onCancel={() => runner.cancel()} />
    </main>
  )
}

/** @param {{ report: Report }} props */
function Conformance({ report: { checks, failures, suites } }) {
  return (
    <>
      <p class={failures.length > 0 ? 'problem' : 'verdict'} role="status">
        {failures.length > 0 ? `${amount(failures.length)} of ${plural(checks, 'case')} failed.` : `All ${plural(checks, 'case')} passed.`}
      </p>
      <table class="listing">
        <thead>
          <tr>
            <th scope="col">Suite</th>
            <th scope="col">Passed</th>
            <th scope="col">Failed</th>
          </tr>
        </thead>
        <tbody>
          {suites.map(({ name, checks, failed }) => (
            <tr>
              <th scope="row">{name}</th>
              <td>{amount(checks - failed)}</td>
              <td>{amount(failed)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {failures.slice(0, 20).map(({ id, problem }) => (
        <p class="problem">
          <code>{id}</code>: {sentence(problem)}
        </p>
      ))}
    </>
  )
}

/** @param {{ timings: Timing[] }} props */
function Speed({ timings }) {
  const ratios = timings.map(({ plainMs, xgevalMs }) => plainMs / xgevalMs)
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length)
  const difference = Math.max(...timings.map((timing) => timing.difference))
  return (
    <>
      <p class="verdict" role="status">
        xgeval is {mean.toFixed(1)} times as fast, by geometric mean. The answers differ by at most {difference.toExponential(1)} of their
        size.
      </p>
      <table class="listing">
        <thead>
          <tr>
            <th scope="col">Metric</th>
            <th scope="col">Plain loop, ms</th>
            <th scope="col">xgeval, ms</th>
            <th scope="col" class="ratio">
              Speed-up
            </th>
          </tr>
        </thead>
        <tbody>
          {timings.map(({ metric, plainMs, xgevalMs }, i) => (
            <tr>
              <th scope="row">{metric}</th>
              <td>{plainMs.toFixed(2)}</td>
              <td>{xgevalMs.toFixed(2)}</td>
              <td class="ratio">
                <span class="bar" style={{ '--share': ratios[i] / Math.max(...ratios) }} />
                {ratios[i].toFixed(1)}×
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  )
}
