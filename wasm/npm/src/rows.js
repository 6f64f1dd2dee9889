// Lays out rows that are objects or arrays for the core, which decides what each cell means.
/** @import { FeatureInfo, Row } from '../index.js' */
import { Cell, Input } from './abi.js'
import { show, XgevalError } from './errors.js'
import { newInputs, packTexts } from './inputs.js'

/**
 * @typedef {object} Cells
 * @property {Float64Array} numbers one for each cell, in the model's order; for a cell that is no number, its kind
 * @property {number[]} others the positions of those cells
 * @property {string[]} texts
 */

export class RowReader {
  #names
  #featureOf
  #hasCategoryNames
  /** @type {string[]} the keys of the last object, since the next is likely to have the same */
  #keys = []
  /** @type {number[]} the feature of each of those, or -1 */
  #features = []
  #single

  /** @param {readonly FeatureInfo[]} features */
  constructor(features) {
    this.#names = features.map(({ name }) => name)
    this.#featureOf = new Map(this.#names.map((name, feature) => [name, feature]))
    this.#hasCategoryNames = features.some(({ categories }) => categories)
    this.#single = new Float64Array(features.length)
  }

  /**
   * Returns the rows as flat features, which last until the next call.
   * @param {readonly Row[]} rows
   * @param {(inputs: import('./abi.js').Inputs) => Float32Array} encode has the core read cells that are not plain numbers
   */
  read(rows, encode) {
    const width = this.#names.length
    /** @type {Cells} */
    const cells = { numbers: rows.length === 1 ? this.#single : new Float64Array(rows.length * width), others: [], texts: [] }
    for (let row = 0; row < rows.length; row++) {
      const values = /** @type {Record<string | number, unknown>} */ (rows[row])
      const listed = isList(values, row, width)
      if (listed || !this.#readNumbers(values, cells.numbers, row * width)) this.#readCells(values, listed, cells, row)
    }
    if (cells.others.length === 0 && !this.#hasCategoryNames) return cells.numbers
    const inputs = newInputs()
    inputs[Input.features] = cells.numbers
    inputs[Input.indices] = cells.others
    inputs[Input.texts] = packTexts(cells.texts)
    return encode(inputs)
  }

  /**
   * Reads an object in the order of its own keys, which engines do several times faster than any other.
   * It returns false unless every feature is a number or null.
   * @param {Record<string, unknown>} values @param {Float64Array} numbers @param {number} start
   */
  #readNumbers(values, numbers, start) {
    let at = 0
    let found = 0
    for (const key in values) {
      if (this.#keys[at] !== key) [this.#keys[at], this.#features[at]] = [key, this.#featureOf.get(key) ?? -1]
      const feature = this.#features[at++]
      if (feature < 0) continue
      const value = values[key]
      if (typeof value !== 'number' && value !== null) return false
      numbers[start + feature] = value ?? NaN
      found++
    }
    return found === this.#names.length
  }

  /** @param {Record<string | number, unknown>} values @param {boolean} listed @param {Cells} cells @param {number} row */
  #readCells(values, listed, { numbers, others, texts }, row) {
    const names = this.#names
    for (let feature = 0, at = row * names.length; feature < names.length; feature++, at++) {
      const value = listed ? values[feature] : values[names[feature]]
      if (typeof value === 'number') {
        numbers[at] = value
      } else if (value === null || (value === undefined && (listed || names[feature] in values))) {
        numbers[at] = NaN
      } else if (typeof value === 'boolean') {
        numbers[at] = value ? Cell.yes : Cell.no
        others.push(at)
      } else if (typeof value === 'string' || typeof value === 'bigint') {
        numbers[at] = Cell.text
        others.push(at)
        texts.push(String(value))
      } else {
        throw badCell(row, names[feature], value)
      }
    }
  }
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
