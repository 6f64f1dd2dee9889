/** @import { ComponentChildren } from 'preact' */
/** @import { ModelInfo } from 'xgeval' */
import { size } from '../format.js'
import { plural } from '../problem.js'
import { inputs, inspection, open, upload } from '../state.js'
import { FileButton, ProblemAt } from './parts.jsx'

export function Files() {
  const { layout, model } = inspection.value ?? {}
  return (
    <section aria-label="Files">
      <header>
        <h2>Files</h2>
        <button type="button" class="quiet" onClick={() => open({ data: undefined, model: undefined })}>
          Start over
        </button>
      </header>
      <Slot kind="data" empty="Choose the CSV file">
        {layout && ` · ${plural(layout.names.length, 'column')}${layout.headerless ? ' · no header' : ''}`}
      </Slot>
      <Slot kind="model" empty="Add a model (optional)">
        {model && describe(model)}
      </Slot>
    </section>
  )
}

/** @param {ModelInfo} model */
function describe({ objective, booster, trees, features, version }) {
  const facts = [
    objective,
    booster === 'gblinear' ? 'linear' : plural(trees, 'tree'),
    plural(features.length, 'feature'),
    `XGBoost ${version}`,
  ]
  return facts.map((fact) => ` · ${fact.replace(' ', '\u00a0')}`).join('')
}

/** @param {{ kind: 'data' | 'model', empty: string, children: ComponentChildren }} props */
function Slot({ kind, empty, children }) {
  const file = inputs.value[kind]?.file
  return (
    <div class="field">
      <div class="slot">
        <FileButton name={kind} place={kind} class={file ? 'file' : 'file empty'} onPick={([picked]) => open({ [kind]: upload(picked) })}>
          {file ? (
            <>
              <span class="kind">{kind}</span>
              <strong>{file.name}</strong>
              <span class="hint">
                {size(file.size)}
                {children}
              </span>
            </>
          ) : (
            empty
          )}
        </FileButton>
        {file && (
          <button type="button" class="remove" aria-label={`Remove the ${kind}`} onClick={() => open({ [kind]: undefined })}>
            ×
          </button>
        )}
      </div>
      <ProblemAt place={kind} />
    </div>
  )
}
