import { EXAMPLES } from '../examples.js'
import { openExample, openFiles } from '../state.js'
import { FileButton, ProblemAt } from './parts.jsx'

export function Welcome() {
  return (
    <main class="page">
      <h1>How good is your model?</h1>
      <p class="lead">
        Score an XGBoost model, or predictions from anywhere, and see where they go wrong. It all runs in this tab, and nothing is uploaded.
      </p>

      <div class="dropzone">
        <p class="invitation">Drop a CSV file here, with a model if you have one</p>
        <FileButton name="files" class="primary" multiple onPick={openFiles}>
          Choose files
        </FileButton>
        <dl>
          <div>
            <dt>Predictions</dt>
            <dd>A CSV file with a column of labels and one of predictions, or one for each class.</dd>
          </div>
          <div>
            <dt>A model</dt>
            <dd>
              The <code>.json</code> or <code>.ubj</code> from <code>save_model</code>, and a CSV file of features and labels.
            </dd>
          </div>
        </dl>
      </div>
      <ProblemAt place="run" />

      <h2>Or open an example</h2>
      <ul class="examples">
        {EXAMPLES.map((example) => (
          <li>
            <button type="button" onClick={() => openExample(example)}>
              <span class="kind">{example.kind}</span>
              <strong>{example.title}</strong>
              <span class="hint">{example.text}</span>
            </button>
          </li>
        ))}
      </ul>
      <p class="hint credit">
        Example data: Breast Cancer Wisconsin (Wolberg, Street and Mangasarian) and Wine (Forina and others), both by way of the UCI Machine
        Learning Repository; Diabetes (Efron, Hastie, Johnstone and Tibshirani).
      </p>
    </main>
  )
}
