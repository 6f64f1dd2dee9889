/** @import { Job, Report } from './types.js' */
/** @import { Dataset } from './work/dataset.js' */
import Papa from 'papaparse'
import { shortest } from './shortest.js'

const BYTE_ORDER_MARK = '\ufeff' // without which Excel does not read UTF-8
const ROWS_AT_A_TIME = 20_000

/**
 * Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers are left alone.
 * @param {unknown[][]} rows
 */
const csv = (rows) => `${Papa.unparse(rows, { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ })}\r\n`

/** @param {(string | Blob)[]} parts */
const csvFile = (parts) => new Blob([BYTE_ORDER_MARK, ...parts], { type: 'text/csv' })

/** @param {Report} report */
export function metricsCsv({ scores, rows, data, model }) {
  const lines = scores.map(({ title, value, error }) => [title, value, rows, data, model, error])
  return csvFile([csv([['metric', 'value', 'rows', 'data', 'model', 'error'], ...lines])])
}

/**
 * Holds what `xgeval score --json` does, and the numbers behind every picture.
 * @param {Report} report
 */
export function reportJson({ scores, pictures, data, model, task, rows, columns, classes, params, rounds }) {
  const outcomes = [...scores.map((score) => /** @type {const} */ ([score.name, score])), ...Object.entries(pictures)]
  const content = {
    rows,
    backend: 'wasm',
    metrics: Object.fromEntries(scores.map(({ name, value }) => [name, value])),
    errors: Object.fromEntries(outcomes.map(([name, { error }]) => [name, error])),
    ...{ data, model, task, columns, classes, params, rounds },
    pictures: Object.fromEntries(Object.entries(pictures).map(([name, { value }]) => [name, value])),
  }
  return new Blob([JSON.stringify(content, null, 1), '\n'], { type: 'application/json' })
}

/**
 * Writes a row for each row of the data: its line there, its label and the model's predictions.
 * @param {Dataset} dataset @param {Float32Array} predictions @param {boolean} byClass @param {Job} job
 */
export async function predictionsCsv({ table, classes, truth, targets }, predictions, byClass, job) {
  const width = predictions.length / table.rows
  /** @param {string} name @param {number} count */
  const numbered = (name, count) => Array.from({ length: count }, (_, i) => (count > 1 ? `${name}_${i}` : name))
  const headings = byClass && classes ? classes.names.map((name) => `p_${name}`) : numbered('prediction', width)
  const names = classes?.named ? classes.names.map((name) => (String(Number(name)) === name ? Number(name) : name)) : undefined
  const parts = [new Blob([csv([['line', ...numbered('label', truth.labels ? targets : 0), ...headings]])])]

  for (let from = 0; from < table.rows; from += ROWS_AT_A_TIME) {
    const rows = []
    for (let row = from; row < Math.min(from + ROWS_AT_A_TIME, table.rows); row++) {
      const labels = Array.from(
        truth.labels?.subarray(row * targets, (row + 1) * targets) ?? [],
        (label) => names?.[label] ?? shortest(label),
      )
      rows.push([table.lines[row], ...labels, ...Array.from(predictions.subarray(row * width, (row + 1) * width), shortest)])
    }
    parts.push(new Blob([csv(rows)]))
    await job.progress('Writing predictions', from / table.rows)
  }
  return csvFile(parts)
}
