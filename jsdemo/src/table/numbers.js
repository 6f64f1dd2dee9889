// Reads numbers as docs/files.md describes.
import { Problem, quote } from '../problem.js'

/**
 * How to read 1,234 and 1.234, the only spellings that can mean two numbers.
 * @typedef {object} Style
 * @property {'.' | ',' | undefined} point the decimal mark
 * @property {boolean} grouping whether the other mark is known to group thousands
 */

const MISSING = /^(?:|NA|na|#?N\/A|n\/a|#NA|<NA>|-?NaN|-?nan|NAN|null|NULL|Null|None|\\N)$/
const WORDS = new Map([
  ['true', 1],
  ['false', 0],
  ['inf', Infinity],
  ['infinity', Infinity],
])
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`))

const PARTS = /^([-+−]?)([\d.,][\d.,'’\s]*?)(?:e([-+]?\d{1,9}))?\s*(%?)$/i
const FITS = {
  '.': /^(?=\.?\d)(?:\d*|[1-9]\d{0,2}([,'’\s])\d{3}(?:\1\d{3})*)(?:\.\d*)?$/,
  ',': /^(?=,?\d)(?:\d*|[1-9]\d{0,2}([.'’\s])\d{3}(?:\1\d{3})*)(?:,\d*)?$/,
}
const LONGEST_NUMBER = 400

/** @param {string} cell */
export const isMissing = (cell) => MISSING.test(cell.trim())

/**
 * Returns a cell's number, NaN if it is missing, or undefined if it is text.
 * @param {string} cell @param {Style} style
 */
export function readNumber(cell, style) {
  const plain = readPlain(cell, style.point)
  if (plain !== undefined) return plain
  const text = cell.trim()
  const parts = partsOf(text)
  if (!parts) return isMissing(text) ? NaN : readWord(text.toLowerCase())
  const [, sign, mantissa, exponent = '0', percent] = parts
  const mark = markOf(mantissa, style)
  if (!mark) return undefined
  const digits = mantissa.replace(mark === '.' ? /[^\d.]/g : /[^\d,]/g, '').replace(',', '.')
  // Moving the point is exact, where dividing by 100 would round twice.
  const value = Number(`${digits}e${Number(exponent) - (percent ? 2 : 0)}`)
  return sign === '' || sign === '+' ? value : -value
}

/**
 * Reads the usual cell quickly: digits, with at most a minus and a decimal mark.
 * @param {string} cell @param {Style['point']} point
 */
function readPlain(cell, point) {
  const start = cell[0] === '-' ? 1 : 0
  let whole = 0
  let mark = -1
  for (let at = start; at < cell.length; at++) {
    const digit = cell.charCodeAt(at) - 48
    if (digit >= 0 && digit <= 9) whole = whole * 10 + digit
    else if (mark < 0 && cell[at] === point) mark = at
    else return undefined
  }
  const digits = cell.length - start - (mark < 0 ? 0 : 1)
  if (digits === 0) return undefined
  if (digits >= POWERS_OF_TEN.length) return Number(point === ',' ? cell.replace(',', '.') : cell)
  // Both sides are exact, so the quotient is rounded only once.
  return (start ? -whole : whole) / POWERS_OF_TEN[mark < 0 ? 0 : cell.length - 1 - mark]
}

/** @param {string} text */
const partsOf = (text) => (text.length > LONGEST_NUMBER ? null : PARTS.exec(text))

/** @param {string} word */
function readWord(word) {
  return /^[-−]inf(inity)?$/.test(word) ? -Infinity : WORDS.get(word.replace(/^\+(?=inf)/, ''))
}

/** @param {string} mantissa */
const fittingMarks = (mantissa) => /** @type {const} */ (['.', ',']).filter((mark) => FITS[mark].test(mantissa))

/** @param {string} mantissa @param {Style} style */
function markOf(mantissa, { point, grouping }) {
  const marks = fittingMarks(mantissa)
  if (marks.length < 2 || !/[.,]/.test(mantissa)) return marks.at(0)
  if (point && (grouping || mantissa.includes(point))) return point
  throw new Problem('decimal', `${quote(mantissa)} is ambiguous: its mark may start decimals or group thousands. Choose the decimal mark`)
}

/**
 * Finds the style from the cells that can be read in one way only.
 * @param {Iterable<string>} cells @param {string} delimiter @param {'auto' | '.' | ','} chosen
 * @returns {Style}
 */
export function styleOf(cells, delimiter, chosen) {
  if (chosen !== 'auto') return { point: chosen, grouping: true }
  /** @type {Set<'.' | ','>} */
  const proven = new Set()
  for (const cell of cells) {
    const marks = fittingMarks(partsOf(cell.trim())?.[2] ?? '')
    if (marks.length === 1) proven.add(marks[0])
  }
  if (proven.size === 1) return { point: [...proven][0], grouping: true }
  return { point: proven.size === 0 && delimiter !== ';' ? '.' : undefined, grouping: false }
}

/**
 * Reads a cell well enough to guess what its column holds.
 * @param {string} cell
 */
export const skim = (cell) => readNumber(cell, { point: /^[^.]*,\d*$/.test(cell) ? ',' : '.', grouping: true })

/** @param {string} cell */
export const isNumber = (cell) => !Number.isNaN(skim(cell) ?? NaN)

/** @param {string} cell */
export const isText = (cell) => skim(cell) === undefined
