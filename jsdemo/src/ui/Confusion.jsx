/** @import { Cut } from '../types.js' */
import { amount, percent } from '../format.js'

const MOST_CLASSES = 100
const RATIOS = /** @type {const} */ ([
  ['Precision', 'precision'],
  ['Recall', 'recall'],
  ['F1', 'f1'],
  ['Accuracy', 'accuracy'],
])

/** @param {{ cuts: Cut[], cut: Cut, classes: string[], onChange: (threshold: number) => void }} props */
export function Threshold({ cuts, cut, classes, onChange }) {
  const { threshold, trueNegatives, falsePositives, falseNegatives, truePositives } = cut
  const best = cuts.reduce((leader, other) => ((other.f1 ?? 0) > (leader.f1 ?? 0) ? other : leader))
  return (
    <>
      <div class="slider">
        <output>{threshold}</output>
        <input
          type="range"
          aria-label="Threshold"
          aria-valuetext={String(threshold)}
          max={cuts.length - 1}
          value={cuts.indexOf(cut)}
          onInput={(event) => onChange(cuts[event.currentTarget.valueAsNumber].threshold)}
        />
        <button type="button" class="quiet" onClick={() => onChange(best.threshold)}>
          Best F1
        </button>
      </div>
      <Matrix
        matrix={[
          [trueNegatives, falsePositives],
          [falseNegatives, truePositives],
        ]}
        classes={classes}
      />
      <dl class="ratios">
        {RATIOS.map(([title, name]) => (
          <div>
            <dt>{title}</dt>
            <dd>{percent(cut[name])}</dd>
          </div>
        ))}
      </dl>
    </>
  )
}

/**
 * Shades each cell by its share of the actual class.
 * @param {{ matrix: number[][], classes: string[] }} props
 */
export function Matrix({ matrix, classes }) {
  if (classes.length > MOST_CLASSES) return <p class="undrawn">There are too many classes to show. The JSON report has the matrix.</p>
  return (
    <div class="table" tabIndex={classes.length > 4 ? 0 : undefined}>
      <table class="matrix">
        <thead>
          <tr>
            <td />
            {classes.map((name) => (
              <th scope="col">
                <small>Predicted</small> {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {matrix.map((row, actual) => {
            const total = row.reduce((sum, weight) => sum + weight) || 1
            return (
              <tr>
                <th scope="row">
                  <small>Actual</small> {classes[actual]}
                </th>
                {row.map((weight, predicted) => (
                  <td
                    class={actual === predicted ? 'right' : 'wrong'}
                    style={{ '--share': Math.sqrt(weight / total) }}
                    title={`${percent(weight / total)} of this actual class`}
                  >
                    {amount(weight)}
                  </td>
                ))}
              </tr>
            )
          })}
        </tbody>
      </table>
    </div>
  )
}
