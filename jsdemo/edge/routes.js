/** @import { Model, Numbers, RoundOptions, Truth, Xgeval } from 'xgeval' */
/** @import { Body } from './request.js' */
import { XgevalError } from 'xgeval'
import { shortest } from '../src/shortest.js'
import { columnOf, malformed, metricsOf, paramsOf, rowsOf } from './request.js'

const TRUTH = ['labels', 'weights', 'groups', 'queries', 'labelLower', 'labelUpper']
const OUTPUTS = /** @type {const} */ ({ prediction: 'predict', margin: 'margins', probability: 'probabilities', class: 'classes' })

/** @type {Record<string, { fields: string[], answer: (body: Body, x: Xgeval, model: Model) => object }>} */
export const ROUTES = {
  '/predict': {
    fields: ['rows', 'output', 'iterations', 'baseMargin'],
    answer(body, _, model) {
      const output = body.output ?? 'prediction'
      const method = Object.entries(OUTPUTS).find(([name]) => name === output)?.[1]
      if (!method) throw malformed(`"output" must be one of ${Object.keys(OUTPUTS).join(', ')}`)
      const rows = rowsOf(body)
      const flat = model[method](model.encode(rows), { ...roundsOf(body), baseMargin: numbersOf(body, 'baseMargin', rows.length) })
      const values = Array.from(flat, (value) => (method === 'classes' ? (model.info.classes?.[value] ?? value) : shortest(value)))
      const width = values.length / rows.length
      return { rows: rows.length, predictions: width === 1 ? values : rows.map((_, row) => values.slice(row * width, (row + 1) * width)) }
    },
  },

  '/score': {
    fields: ['metrics', 'params', 'predictions', ...TRUTH],
    answer(body, x) {
      const [metrics, predictions] = [metricsOf(body), columnOf(body, 'predictions')]
      if (!metrics || !predictions) throw malformed('"metrics" and "predictions" are needed')
      const data = { ...truthOf(body, predictions.rows, null), predictions: /** @type {number[]} */ (predictions.values) }
      return { rows: predictions.rows, metrics: x.score(metrics, data, { params: paramsOf(body) }) }
    },
  },

  '/evaluate': {
    fields: ['rows', 'metrics', 'params', 'iterations', 'baseMargin', ...TRUTH],
    answer(body, _, model) {
      const rows = rowsOf(body)
      const data = {
        ...truthOf(body, rows.length, model.info.classes),
        features: model.encode(rows),
        baseMargin: numbersOf(body, 'baseMargin', rows.length),
      }
      return { rows: rows.length, metrics: model.evaluate(data, { metrics: metricsOf(body), params: paramsOf(body), ...roundsOf(body) }) }
    },
  },
}

// The casts below are safe because the package checks the type of everything that it is given.

/** @param {Body} body */
const roundsOf = ({ iterations }) => /** @type {RoundOptions} */ ({ iterations: iterations ?? undefined })

/** @param {Body} body @param {string} field @param {number} [rows] */
const numbersOf = (body, field, rows) => /** @type {Numbers | undefined} */ (columnOf(body, field, rows)?.values)

/**
 * @param {Body} body @param {number} rows @param {string[] | null} classes
 * @returns {Truth}
 */
function truthOf(body, rows, classes) {
  const labels = columnOf(body, 'labels', rows)
  /** @param {unknown} label @param {number} at */
  const coded = (label, at) => {
    if (typeof label === 'boolean') return Number(label)
    if (typeof label !== 'string' || !classes) return label
    if (classes.includes(label)) return classes.indexOf(label)
    const row = Math.floor(at / (labels?.width ?? 1))
    throw new XgevalError('input', `row ${row}: label ${JSON.stringify(label.slice(0, 60))} is none of the classes ${classes.join(', ')}`, {
      row,
    })
  }
  return /** @type {Truth} */ ({
    labels: labels?.values.map(coded),
    targets: labels?.width,
    weights: numbersOf(body, 'weights'),
    groups: numbersOf(body, 'groups'),
    queries: numbersOf(body, 'queries', rows),
    labelLower: numbersOf(body, 'labelLower', rows),
    // JSON has no infinity, so null stands for a time without an upper bound.
    labelUpper: columnOf(body, 'labelUpper', rows)?.values.map((bound) => bound ?? Infinity),
  })
}
