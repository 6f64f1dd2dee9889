// Lays out rows that are objects or arrays for the core, which decides what each cell means.
/** @import { Row } from '../index.js' */
import { Cell, Input } from './abi.js'
import { show, XgevalError } from './errors.js'
import { newInputs, packTexts } from './inputs.js'

/**
 * Returns the inputs of `encode`: a number for each cell, in the model's order. Where a cell is
 * something else, `indices` has its position and the number is its kind.
 * @param {readonly Row[]} rows
 * @param {readonly string[]} names of the model's features
 * @param {Float64Array} cells room for rows × features
 */
export function cellInputs(rows, names, cells) {
  const positions = []
  const texts = []
  for (let row = 0, at = 0; row < rows.length; row++) {
    const values = /** @type {Record<string | number, unknown>} */ (rows[row])
    const listed = isList(values, row, names.length)
    for (let feature = 0; feature < names.length; feature++, at++) {
      const value = values[listed ? feature : names[feature]]
      if (typeof value === 'number') {
        cells[at] = value
      } else if (value === null || (value === undefined && (listed || names[feature] in values))) {
        cells[at] = NaN
      } else if (typeof value === 'boolean') {
        cells[at] = value ? Cell.yes : Cell.no
        positions.push(at)
      } else if (typeof value === 'string' || typeof value === 'bigint') {
        cells[at] = Cell.text
        positions.push(at)
        texts.push(String(value))
      } else {
        throw badCell(row, names[feature], value)
      }
    }
  }
  const inputs = newInputs()
  inputs[Input.features] = cells
  inputs[Input.indices] = positions
  if (texts.length > 0) inputs[Input.texts] = packTexts(texts)
  return inputs
}

/** @param {unknown} values @param {number} row @param {number} features */
function isList(values, row, features) {
  if (typeof values !== 'object' || values === null) {
    throw new XgevalError('input', `row ${row} is ${show(values)}, not an object or an array`, { row })
  }
  if (!Array.isArray(values) && !ArrayBuffer.isView(values)) return false
  const { length } = /** @type {ArrayLike<unknown>} */ (values)
  if (length === features) return true
  throw new XgevalError('input', `row ${row} has ${length} values, but the model has ${features} features`, { row })
}

/** @param {number} row @param {string} name @param {unknown} value */
function badCell(row, name, value) {
  const message =
    value === undefined
      ? `row ${row} lacks the feature "${name}"; if its value is missing, give null`
      : `row ${row}: feature "${name}" is ${show(value)}; give a number, a boolean, a string or null`
  return new XgevalError('input', message, { row })
}
