// Small pieces that several views use.
/** @import { ComponentChildren } from 'preact' */
/** @import { Runner } from '../runner.js' */
/** @import { Place } from '../types.js' */
import { useId, useRef } from 'preact/hooks'
import { runner } from '../state.js'

/** @param {Place | undefined} place */
export const problemAt = (place) => (runner.problem.value?.place === place ? runner.problem.value : undefined)

/**
 * Shows the current problem, if it belongs here.
 * @param {{ place: Place | undefined }} props
 */
export function ProblemAt({ place }) {
  const problem = problemAt(place)
  return problem ? (
    <p class="problem" id="problem" role="alert">
      {problem.message}
    </p>
  ) : null
}

/**
 * Ties a control to the problem that is shown beside it.
 * @param {Place | undefined} place
 */
export const blamed = (place) => (problemAt(place) ? { 'aria-invalid': true, 'aria-describedby': 'problem', 'data-blamed': true } : {})

/**
 * @template {string} Value
 * @param {{ label: string, place?: Place, hint?: string, value: Value, options: (readonly [Value, string])[], onChange: (value: Value) => void }} props
 */
export function Select({ label, place, hint, value, options, onChange }) {
  const id = useId()
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(/** @type {Value} */ (event.currentTarget.value))} {...blamed(place)}>
        {options.map(([option, text]) => (
          <option value={option}>{text}</option>
        ))}
      </select>
      <ProblemAt place={place} />
      {hint && <p class="hint">{hint}</p>}
    </div>
  )
}

/** @param {{ label: string, place: Place, placeholder: string, value: string, onChange: (value: string) => void }} props */
export function TextInput({ label, place, placeholder, value, onChange }) {
  const id = useId()
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        autocapitalize="off"
        spellcheck={false}
        placeholder={placeholder}
        defaultValue={value}
        onChange={(event) => onChange(event.currentTarget.value)}
        {...blamed(place)}
      />
      <ProblemAt place={place} />
    </div>
  )
}

/** @param {{ label: string, checked: boolean, title?: string, onChange: (checked: boolean) => void }} props */
export function Chip({ label, checked, title, onChange }) {
  return (
    <label class="chip" title={title}>
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>{label}</span>
    </label>
  )
}

/** @param {{ name: string, label?: string, class?: string, multiple?: boolean, place?: Place, onPick: (files: File[]) => void, children: ComponentChildren }} props */
export function FileButton({ name, label, multiple, place, onPick, children, ...rest }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null))
  /** @param {HTMLInputElement} picker */
  const take = (picker) => {
    const files = [...(picker.files ?? [])]
    picker.value = '' // so that a corrected file can be chosen again
    if (files.length > 0) onPick(files)
  }
  return (
    <>
      <button type="button" class={rest.class} aria-label={label} onClick={() => input.current?.click()} {...blamed(place)}>
        {children}
      </button>
      <input ref={input} type="file" name={name} multiple={multiple} hidden onChange={(event) => take(event.currentTarget)} />
    </>
  )
}

/** @param {{ of: Runner, onCancel: () => void }} props */
export function Busy({ of, onCancel }) {
  const progress = of.progress.value
  if (!progress) return null
  const { stage, fraction } = progress
  return (
    <div class="busy">
      <span role="status">{stage}…</span>
      {fraction === undefined ? (
        <progress key="unknown" aria-label={stage} />
      ) : (
        <progress key="known" aria-label={stage} value={fraction} />
      )}
      <button type="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  )
}

/** @param {{ title: string, note?: string, wide?: boolean, action?: ComponentChildren, children: ComponentChildren }} props */
export function Card({ title, note, wide, action, children }) {
  return (
    <section class={wide ? 'card wide' : 'card'} aria-label={title}>
      <header>
        <div>
          <h2>{title}</h2>
          {note && <p class="hint">{note}</p>}
        </div>
        {action}
      </header>
      {children}
    </section>
  )
}
