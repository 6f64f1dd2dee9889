/** @import { ComponentChildren } from 'preact' */
/** @import { Cut, Outcome, Report, Series } from '../types.js' */
import { useState } from 'preact/hooks'
import { Chart } from '../charts/Chart.jsx'
import * as plots from '../charts/plots.js'
import { figure } from '../format.js'
import { change, setup } from '../state.js'
import { Matrix, Threshold } from './Confusion.jsx'
import { Card } from './parts.jsx'

/** @param {{ report: Report }} props */
export function Pictures({ report }) {
  const { pictures, classes, task } = report
  const [threshold, setThreshold] = useState(0.5)
  const cut = nearest(pictures.thresholds?.value ?? [], threshold)
  const unit = report.columns.weight ? 'Weight' : 'Rows'
  const binary = task === 'binary'
  const subjects = binary ? (report.columns.label ?? []) : classes.map((name) => `${name} against the rest`)
  const marked = subjects.length > 1 ? undefined : cut
  const subject = subjects.length > 1 && (
    <select
      aria-label="Class of the curves"
      value={setup.value?.curveColumn}
      onChange={(event) => change({ curveColumn: Number(event.currentTarget.value) })}
    >
      {subjects.map((name, column) => (
        <option value={column}>{name}</option>
      ))}
    </select>
  )
  return (
    <div class="pictures">
      <Picture title="Threshold" note="A row that scores above it is called positive." of={pictures.thresholds}>
        {(cuts) => cut && <Threshold cuts={cuts} cut={cut} classes={classes} onChange={setThreshold} />}
      </Picture>

      <Picture
        title="Confusion matrix"
        note="Cells are shaded by their share of the actual class."
        of={pictures.classConfusion}
        wide={classes.length > 6}
      >
        {(matrix) => <Matrix matrix={matrix} classes={classes} />}
      </Picture>
      <Picture title="Calibration" note="Honest probabilities lie on the diagonal. Larger dots hold more rows." of={pictures.calibration}>
        {(bins) => (
          <Chart
            label="Observed share against predicted probability"
            draw={plots.calibration}
            from={[bins, binary ? 'Share of positives' : 'Share where the likeliest class was right']}
          />
        )}
      </Picture>
      <Picture
        title="ROC curve"
        note={`Guessing gives the diagonal.${marked ? ' The dot follows the threshold.' : ''}`}
        action={subject}
        of={pictures.roc}
      >
        {(points) => <Chart label="True positive rate against false positive rate" draw={plots.roc} from={[points, marked]} />}
      </Picture>
      <Picture title="Precision and recall" note="Guessing gives the dashed line." action={subject} of={pictures.precisionRecall}>
        {(points) => <Chart label="Precision against recall" draw={plots.precisionRecall} from={[points, marked]} />}
      </Picture>
      <Picture
        title="Predicted against actual"
        note="A perfect fit lies on the diagonal. Stronger colour is more rows."
        of={pictures.density}
      >
        {(grid) => <Chart label="Density of actual against predicted values" draw={plots.density} from={[grid]} />}
      </Picture>
      <Picture title="Residuals" note="To the right of the line, the prediction was too low." of={pictures.residuals}>
        {(histogram) => <Chart label="Histogram of the residuals" draw={plots.residuals} from={[histogram, unit]} />}
      </Picture>
      <Picture title="ndcg by cut-off" note="How good the first k results of a query are." of={pictures.cutoffs}>
        {(series) => <Chart label="ndcg against the cut-off" draw={plots.series} from={[series, 'Cut-off']} />}
      </Picture>
      {pictures.learningCurve && <LearningCurve report={report} curve={pictures.learningCurve} />}
    </div>
  )
}

/** @param {Cut[]} cuts @param {number} threshold */
function nearest(cuts, threshold) {
  return cuts.toSorted((a, b) => Math.abs(a.threshold - threshold) - Math.abs(b.threshold - threshold)).at(0)
}

/**
 * @template T
 * @param {{ title: string, note?: string, wide?: boolean, action?: ComponentChildren, of: Outcome<T> | undefined, children: (value: T) => ComponentChildren }} props
 */
function Picture({ of, children, ...card }) {
  if (!of) return null
  return <Card {...card}>{of.error === undefined ? children(of.value) : <p class="undrawn">{of.error}</p>}</Card>
}

/** @param {{ report: Report, curve: Outcome<Series> }} props */
function LearningCurve({ report, curve }) {
  const scored = report.scores.filter((score) => score.error === undefined)
  const score = scored.find(({ name }) => name === setup.value?.curveMetric) ?? scored[0]
  const { metric, steps, values } = curve.value ?? { metric: '', steps: [], values: [] }
  const sign = scored.find(({ name }) => name === metric)?.higherIsBetter ? -1 : 1
  const best = values.reduce((leader, value, i) => (sign * value < sign * values[leader] ? i : leader), 0)
  const note =
    values.length > 0
      ? `On these rows ${metric} is best after round ${steps[best]}, at ${figure(values[best])}. Rounds count from 0.`
      : undefined
  const chooser = (
    <select
      aria-label="Metric of the learning curve"
      value={score.name}
      onChange={(event) => change({ curveMetric: event.currentTarget.value })}
    >
      {scored.map(({ name, title }) => (
        <option value={name}>{title}</option>
      ))}
    </select>
  )
  return (
    <Picture title="Learning curve" note={note} action={chooser} of={curve} wide={report.task !== 'ranking'}>
      {(series) => (
        <Chart label={`${metric} after each round`} draw={plots.series} from={[series, 'Round', values.length > 0 ? best : undefined]} />
      )}
    </Picture>
  )
}
