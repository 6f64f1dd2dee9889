/** @import { ModelInfo } from 'xgeval' */
/** @import { Inspection, Setup } from '../types.js' */
import { useEffect, useRef } from 'preact/hooks'
import { change, inputs, inspection, open, setup } from '../state.js'
import { firstMetrics, kindOf, TASKS } from '../tasks.js'
import { ColumnChoice, Columns } from './Columns.jsx'
import { Files } from './Files.jsx'
import { blamed, Chip, ProblemAt, problemAt, Select, TextInput } from './parts.jsx'

export function Settings() {
  const [found, chosen] = [inspection.value, setup.value]
  return (
    <aside class="settings" aria-label="Settings">
      <Files />
      {found?.layout && chosen && (
        <>
          <Columns setup={chosen} names={found.layout.names} model={found.model} />
          <Metrics setup={chosen} found={found} />
        </>
      )}
      {inputs.value.data && <More setup={chosen} model={found?.model} names={found?.layout?.names ?? []} />}
    </aside>
  )
}

/** @param {{ setup: Setup, found: Inspection }} props */
function Metrics({ setup: { task, metrics }, found: { catalog, model } }) {
  const offered = [...new Set([...firstMetrics(task, model), ...TASKS[task].metrics, ...TASKS[task].others, ...metrics])]
  /** @param {HTMLFormElement} form */
  const add = (form) => {
    const typed = String(new FormData(form).get('metric'))
      .split(/[\s,]+/)
      .filter(Boolean)
    form.reset()
    if (typed.length > 0) change({ metrics: [...new Set([...metrics, ...typed])] })
  }
  return (
    <section aria-label="Metrics">
      <h2>Metrics</h2>
      <div class="field" tabIndex={-1} {...blamed('metrics')}>
        <div class="chips">
          {offered.map((name) => (
            <Chip
              key={name}
              label={name}
              title={kindOf(catalog, name)?.description}
              checked={metrics.includes(name)}
              onChange={(on) => change({ metrics: offered.filter((other) => (other === name ? on : metrics.includes(other))) })}
            />
          ))}
        </div>
        <ProblemAt place="metrics" />
      </div>
      <form class="adder" onSubmit={(event) => (event.preventDefault(), add(event.currentTarget))}>
        <input
          type="text"
          name="metric"
          list="catalog"
          aria-label="Another metric"
          placeholder="Another: error@0.7"
          autocapitalize="off"
          spellcheck={false}
        />
        <datalist id="catalog">
          {catalog.map(({ name, description }) => (
            <option value={name}>{description}</option>
          ))}
        </datalist>
        <button>Add</button>
      </form>
    </section>
  )
}

/** @param {{ setup: Setup | undefined, model: ModelInfo | undefined, names: string[] }} props */
function More({ setup, model, names }) {
  const details = useRef(/** @type {HTMLDetailsElement | null} */ (null))
  const atFault = /** @type {const} */ (['header', 'decimal', 'params', 'missing', 'baseMargin']).some(problemAt)
  useEffect(() => {
    if (atFault && details.current) details.current.open = true
  }, [atFault])
  return (
    <details ref={details}>
      <summary>More options</summary>
      <Select
        label="First row"
        place="header"
        value={inputs.value.header}
        options={[
          ['auto', 'Find out'],
          ['yes', 'Is a header'],
          ['no', 'Is data'],
        ]}
        onChange={(header) => open({ header })}
      />
      {setup && (
        <>
          <Select
            label="Decimal mark"
            place="decimal"
            value={setup.decimal}
            options={[
              ['auto', 'Find out'],
              ['.', 'Point: 1,234.5'],
              [',', 'Comma: 1.234,5'],
            ]}
            onChange={(decimal) => change({ decimal })}
          />
          <TextInput
            key={setup.task}
            label="Metric parameters"
            place="params"
            placeholder="huber_slope=0.5"
            value={setup.params}
            onChange={(params) => change({ params })}
          />
          {model && <ModelOptions setup={setup} model={model} />}
          {model && <ColumnChoice role="baseMargin" setup={setup} names={names} model={model} />}
        </>
      )}
    </details>
  )
}

/** @param {{ setup: Setup, model: ModelInfo }} props */
function ModelOptions({ setup, model }) {
  return (
    <>
      <TextInput
        label="Value that meant missing in training"
        place="missing"
        placeholder="None; 0 for sparse training"
        value={setup.missing}
        onChange={(missing) => change({ missing })}
      />
      {model.bestIteration !== null && (
        <Select
          label="Rounds"
          value={setup.rounds}
          options={[
            ['default', `As the saved model predicts (${model.defaultRounds})`],
            ['best', `Up to the best (${model.bestIteration + 1})`],
            ['all', `All (${model.rounds})`],
          ]}
          onChange={(rounds) => change({ rounds })}
        />
      )}
      {model.features.some((feature) => feature.categories) && (
        <Select
          label="Categories"
          value={setup.categories}
          options={[
            ['names', 'Names; an unseen one is an error'],
            ['lenient', 'Names; an unseen one is missing'],
            ['codes', 'Codes'],
          ]}
          onChange={(categories) => change({ categories })}
        />
      )}
    </>
  )
}
