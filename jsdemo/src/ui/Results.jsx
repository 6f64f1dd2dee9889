/** @import { Layout, Report, Role, Score } from '../types.js' */
import { useEffect, useRef } from 'preact/hooks'
import { metricsCsv, reportJson } from '../downloads.js'
import { figure } from '../format.js'
import { plural, quoteSome } from '../problem.js'
import { cancel, cancelled, change, inputs, inspection, report, runner, setup } from '../state.js'
import { ROLES, rolesOf, TASKS } from '../tasks.js'
import { Busy, Card, ProblemAt } from './parts.jsx'
import { Pictures } from './Pictures.jsx'

export function Results() {
  const shown = report.value
  const layout = inspection.value?.layout
  const busy = runner.busy.value
  // The control that opened the files is gone, so the keyboard goes on from here.
  const region = useRef(/** @type {HTMLElement | null} */ (null))
  useEffect(() => {
    scrollTo(0, 0)
    region.current?.focus({ preventScroll: true })
  }, [])
  return (
    <section class="results" aria-label="Results" aria-busy={busy} tabIndex={-1} ref={region}>
      <Busy of={runner} onCancel={cancel} />
      {!busy && (!shown || cancelled.value) && <Waiting />}
      {shown && (
        <>
          {' '}
          <Summary report={shown} busy={busy} />
          <dl class="scores">
            {shown.scores.map((score) => (
              <Tile key={score.name} score={score} />
            ))}
          </dl>
          <Pictures report={shown} />
        </>
      )}
      {layout && <Preview layout={layout} />}
    </section>
  )
}

/** Says why there are no results. */
function Waiting() {
  const problem = runner.problem.value
  const showCause = () => /** @type {HTMLElement | null} */ (document.querySelector('[data-blamed]'))?.focus()
  if (cancelled.value || problem?.place === 'run') {
    return (
      <div class="waiting">
        <h1>{cancelled.value ? 'Cancelled' : 'That did not work'}</h1>
        <ProblemAt place="run" />
        <button type="button" class="primary" onClick={() => change({})}>
          Run again
        </button>
      </div>
    )
  }
  return (
    <div class="waiting">
      <h1>{problem ? 'No results yet' : 'Now the data'}</h1>
      <p>{problem ? problem.message : 'Choose or drop a CSV file with the model’s features and a column of labels.'}</p>
      {problem && (
        <button type="button" onClick={showCause}>
          Go to the cause
        </button>
      )}
    </div>
  )
}

/** @param {Blob} blob @param {string} name */
function save(blob, name) {
  const href = URL.createObjectURL(blob)
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

/** @param {{ report: Report, busy: boolean }} props */
function Summary({ report, busy }) {
  const { data, model, rows, task, columns, rounds, named, classes } = report
  const stem = data.replace(/(\.\w+)?(\.gz)?$/, '')
  const facts = [
    TASKS[task].title,
    plural(rows, 'row'),
    rounds ? plural(rounds, 'round') : '',
    ...Object.entries(columns).map(([role, names]) => `${ROLES[/** @type {Role} */ (role)].toLowerCase()} ${quoteSome(names)}`),
    named && task === 'binary' ? `positive class ${quoteSome([classes[1]])}` : '',
  ]
  const savePredictions = async () => {
    if (setup.value) save(await runner.run('predictions', { ...inputs.value, setup: setup.value }), `${stem}_predictions.csv`)
  }
  return (
    <header class="summary">
      <div>
        <h1>
          {model ? (
            <>
              {model} <span>on</span> {data}
            </>
          ) : (
            data
          )}
        </h1>
        <p class="hint">{facts.filter(Boolean).join(' · ')}</p>
      </div>
      <div class="downloads" role="group" aria-label="Downloads">
        <button type="button" disabled={busy} onClick={() => save(metricsCsv(report), `${stem}_metrics.csv`)}>
          Metrics CSV
        </button>
        {model && (
          <button type="button" disabled={busy} onClick={savePredictions}>
            Predictions CSV
          </button>
        )}
        <button type="button" disabled={busy} onClick={() => save(reportJson(report), `${stem}_report.json`)}>
          Report JSON
        </button>
      </div>
    </header>
  )
}

/** @param {{ score: Score }} props */
function Tile({ score: { name, title, description, higherIsBetter, value, error } }) {
  return (
    <div class={value === undefined ? 'score failed' : 'score'} data-metric={name}>
      <dt>
        {title}
        {value !== undefined && <span>{higherIsBetter ? 'higher' : 'lower'} is better</span>}
      </dt>
      {value === undefined ? (
        <dd>
          <p class="problem" role="alert">
            {error}
          </p>
        </dd>
      ) : (
        <dd>
          <span class="value" title={String(value)}>
            {figure(value)}
          </span>
          <p class="hint">{description}</p>
        </dd>
      )}
    </div>
  )
}

/** @param {{ layout: Layout }} props */
function Preview({ layout: { names, sample } }) {
  const chosen = setup.value
  if (!chosen) return null
  const { needed, optional } = rolesOf(chosen.task, inspection.value?.model)
  const columns = names.map((name, column) => ({
    name,
    column,
    role: [...needed, ...optional].find((role) => chosen.columns[role].includes(column)),
  }))
  const shown = columns.toSorted((a, b) => Number(!a.role) - Number(!b.role)).slice(0, 200)
  return (
    <Card title="The first rows" note="As they were read, with the chosen columns first.">
      <div class="table" tabIndex={0} role="group" aria-label="Table of the first rows">
        <table class="preview">
          <thead>
            <tr>
              <th scope="col" class="line">
                Line
              </th>
              {shown.map(({ name, role }) => (
                <th scope="col" class={role && 'used'}>
                  {role && <span class="kind">{ROLES[role]}</span>}
                  {name.slice(0, 60)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sample.map(({ line, cells }) => (
              <tr>
                <th scope="row" class="line">
                  {line}
                </th>
                {shown.map(({ column, role }) => (
                  <td class={role && 'used'}>{cells[column]?.slice(0, 60)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  )
}
