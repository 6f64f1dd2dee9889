// Collects a file's cells as numbers.
/** @import { Model } from 'xgeval' */
/** @import { Place } from '../types.js' */
/** @import { Style } from '../table/numbers.js' */
import { messageOf, Problem, quote } from '../problem.js'
import { isMissing, readNumber } from '../table/numbers.js'

/** @typedef {(cell: string, line: number) => number} CellReader */

/** @param {string} cell */
const noValue = (cell) => (cell.trim() === '' ? 'the cell is empty' : `${quote(cell)} is a missing value`)

/** @param {Place} place @param {Style} style @returns {CellReader} */
export function numberReader(place, style) {
  return (cell) => {
    const value = readNumber(cell, style)
    if (value === undefined) throw new Problem(place, `${quote(cell)} is not a number`)
    return value
  }
}

/** @param {Place} place @param {Style} style @returns {CellReader} */
export function filledNumberReader(place, style) {
  const read = numberReader(place, style)
  return (cell, line) => {
    const value = read(cell, line)
    if (Number.isNaN(value)) throw new Problem(place, `${noValue(cell)}, and no row is skipped in silence. Fill it in or remove the row`)
    return value
  }
}

/** Numbers the distinct texts of a column in order of appearance. */
export class Dictionary {
  /** @type {{ name: string, line: number, count: number }[]} */
  entries = []
  /** @type {Map<string, number>} */
  #codes = new Map()

  /** @param {Place} place @returns {CellReader} */
  reader(place) {
    return (cell, line) => {
      const name = cell.trim()
      let code = this.#codes.get(name)
      if (code === undefined) {
        if (isMissing(name)) throw new Problem(place, `${noValue(cell)}. Fill it in or remove the row, or rename it if it is a name`)
        this.#codes.set(name, (code = this.entries.push({ name, line, count: 0 }) - 1))
      }
      this.entries[code].count++
      return code
    }
  }
}

/**
 * Reads a feature whose category names the model stores. The core looks up each distinct text once.
 * @param {Model} model @param {number} feature
 * @returns {CellReader}
 */
export function categoryReader(model, feature) {
  const names = new Set(model.info.features[feature].categories)
  /** @type {Map<string, number>} */
  const codes = new Map()

  /** @param {string} cell */
  function lookUp(cell) {
    if (cell === '' && names.has(''))
      throw new Problem('data', 'the model has a category with an empty name, so an empty cell could be that or a missing value')
    const name = names.has(cell) ? cell : cell.trim()
    if (!names.has(name) && isMissing(name)) return NaN
    try {
      return model.encode([model.info.features.map((_, i) => (i === feature ? name : null))])[feature]
    } catch (error) {
      const hint = name.includes('\ufffd') ? '. The file is not UTF-8; save it again as that' : ''
      throw new Problem('data', messageOf(error).replace(/^row 0: /, '') + hint)
    }
  }

  return (cell) => {
    let code = codes.get(cell)
    if (code === undefined) codes.set(cell, (code = lookUp(cell)))
    return code
  }
}

/**
 * Joins the pieces of a column.
 * @param {Float64Array[]} pieces
 */
export function join(pieces) {
  const whole = new Float64Array(pieces.reduce((length, piece) => length + piece.length, 0))
  let at = 0
  for (const piece of pieces) {
    whole.set(piece, at)
    at += piece.length
  }
  return whole
}
