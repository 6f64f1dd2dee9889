/** @import { ModelInfo } from 'xgeval' */
/** @import { Role, Setup, TaskName } from '../types.js' */
import { useState } from 'preact/hooks'
import { quote } from '../problem.js'
import { fold } from '../table/names.js'
import { change, report } from '../state.js'
import { firstMetrics, ROLES, rolesOf, TASKS, widthOf } from '../tasks.js'
import { blamed, Chip, ProblemAt, problemAt, Select } from './parts.jsx'

/** @param {{ setup: Setup, names: string[], model: ModelInfo | undefined }} props */
export function Columns({ setup, names, model }) {
  const { task, columns } = setup
  const { needed } = rolesOf(task, model)
  /** @param {TaskName} next */
  const changeTask = (next) => {
    const prediction = next === 'multiclass' ? columns.prediction : columns.prediction.slice(-1)
    change({ task: next, metrics: firstMetrics(next, model), params: '', classes: [], curveColumn: 0, columns: { ...columns, prediction } })
  }

  return (
    <section aria-label="Columns">
      <h2>Columns</h2>
      {!model && (
        <Select
          label="Task"
          value={task}
          options={Object.entries(TASKS).map(([name, { title }]) => [/** @type {TaskName} */ (name), title])}
          onChange={changeTask}
        />
      )}
      {[...needed, /** @type {const} */ ('weight')].map((role) => (
        <ColumnChoice key={role} role={role} setup={setup} names={names} model={model} />
      ))}
      <Classes key={columns.label.join()} binary={task === 'binary'} given={setup.classes} />
    </section>
  )
}

/** @param {{ role: Role, setup: Setup, names: string[], model: ModelInfo | undefined }} props */
export function ColumnChoice({ role, setup: { task, columns }, names, model }) {
  const headings = names.map((name, i) => (name.trim() && names.indexOf(name) === i ? name : `${name} (column ${i + 1})`))
  const unused =
    role === 'weight' && columns.weight.length === 0 && !model ? names.find((name) => /^weights?$/.test(fold(name))) : undefined
  const hint =
    role === 'prediction' ? TASKS[task].prediction : unused && `Rows count equally; ${quote(unused)} is not taken as their weight.`
  /** @param {number[]} chosen */
  const choose = (chosen) =>
    change({ columns: { ...columns, [role]: chosen }, ...((role === 'label' || role === 'prediction') && { classes: [], curveColumn: 0 }) })
  if (widthOf(role, task, model) !== 1)
    return <Several role={role} hint={hint} headings={headings} chosen={columns[role]} onChange={choose} />
  return (
    <Select
      label={ROLES[role]}
      place={role}
      hint={hint}
      value={String(columns[role][0] ?? '')}
      options={[
        ['', rolesOf(task, model).needed.includes(role) ? 'Choose…' : 'None'],
        ...headings.map((heading, i) => /** @type {const} */ ([String(i), heading])),
      ]}
      onChange={(value) => choose(value === '' ? [] : [Number(value)])}
    />
  )
}

/** @param {{ role: Role, hint?: string, headings: string[], chosen: number[], onChange: (chosen: number[]) => void }} props */
function Several({ role, hint, headings, chosen, onChange }) {
  return (
    <fieldset class="field" tabIndex={-1} {...blamed(role)}>
      <legend>{ROLES[role]}</legend>
      <div class="chips scrolling">
        {headings.map((heading, column) => (
          <Chip
            label={heading}
            checked={chosen.includes(column)}
            onChange={(on) => onChange([...headings.keys()].filter((i) => (i === column ? on : chosen.includes(i))))}
          />
        ))}
      </div>
      <ProblemAt place={role} />
      {hint && <p class="hint">{hint}</p>}
    </fieldset>
  )
}

/**
 * Shows the order of named classes, and asks for it where the file does not tell.
 * @param {{ binary: boolean, given: string[] }} props
 */
function Classes({ binary, given }) {
  const [draft, setDraft] = useState(/** @type {string[]} */ ([]))
  const asked = problemAt('classes')?.classes
  const names = asked ?? (given.length > 0 ? given : report.value?.named ? report.value.classes : undefined)
  if (!names) return null

  if (binary) {
    return (
      <Select
        label="Positive class"
        place="classes"
        value={asked ? '' : names[1]}
        options={[...(asked ? [/** @type {const} */ (['', 'Choose…'])] : []), ...names.map((name) => /** @type {const} */ ([name, name]))]}
        onChange={(positive) => change({ classes: [...names.filter((name) => name !== positive), positive] })}
      />
    )
  }

  const order = asked && draft.length === asked.length && draft.every((name) => asked.includes(name)) ? draft : names
  /** @param {number} code @param {string} chosen */
  const swap = (code, chosen) => {
    const classes = order.map((name, i) => (i === code ? chosen : name === chosen ? order[code] : name))
    return asked ? setDraft(classes) : change({ classes })
  }
  return (
    <fieldset class="field classes" tabIndex={-1} {...blamed('classes')}>
      <legend>Order of the classes</legend>
      <ProblemAt place="classes" />
      {order.map((name, code) => (
        <Select
          label={`Class ${code}`}
          value={name}
          options={names.map((option) => [option, option])}
          onChange={(chosen) => swap(code, chosen)}
        />
      ))}
      {asked && (
        <button type="button" class="primary" onClick={() => change({ classes: order })}>
          Use this order
        </button>
      )}
    </fieldset>
  )
}
