// JavaScript would quietly turn '7', null or a misspelt key into something else. These checks refuse
// that. Whether sizes fit and values make sense is for the core to say.
/** @import { Numbers } from '../index.js' */
import { show, XgevalError } from './errors.js'

/**
 * Returns the class of a typed array, also of one from another frame, and otherwise undefined.
 * @param {unknown} value
 * @returns {string | undefined}
 */
export function typeName(value) {
  return ArrayBuffer.isView(value) ? /** @type {Uint8Array} */ (value)[Symbol.toStringTag] : undefined
}

/**
 * @param {unknown} object
 * @param {ReadonlySet<string>} known
 * @param {'option' | 'field'} kind
 */
export function checkKeys(object, known, kind) {
  const code = kind === 'option' ? 'config' : 'input'
  if (typeof object !== 'object' || object === null || Array.isArray(object) || ArrayBuffer.isView(object)) {
    throw new XgevalError(code, `expected an object with ${kind}s among ${[...known].join(', ')}, not ${show(object)}`)
  }
  for (const key in object) {
    if (!known.has(key)) throw new XgevalError(code, `unknown ${kind} "${key}"; there are ${[...known].join(', ')}`)
  }
}

/**
 * Returns an array of numbers, or undefined for none.
 * @param {unknown} value
 * @param {string} name
 * @param {boolean} [gaps] whether null may stand for a missing value
 * @returns {Numbers | undefined}
 */
export function numbers(value, name, gaps = false) {
  if (value instanceof Float32Array || value instanceof Float64Array) return value
  if (value == null) return undefined
  if (!Array.isArray(value)) {
    if (typeName(value)?.startsWith('Big') === false) return /** @type {Numbers} */ (value)
    throw new XgevalError('input', `${name} must be an array of numbers or a typed array, not ${show(value)}`)
  }
  for (let i = 0; i < value.length; i++) {
    if (typeof value[i] !== 'number' && typeof value[i] !== 'boolean' && !(gaps && value[i] == null)) {
      throw new XgevalError('input', `${name}[${i}] is ${show(value[i])}, not a number`)
    }
  }
  return value
}

/**
 * Reports whether a table is an array of rows rather than flat.
 * @param {unknown} table
 * @returns {table is Numbers[]}
 */
export function isNested(table) {
  return Array.isArray(table) && (Array.isArray(table[0]) || ArrayBuffer.isView(table[0]))
}

/**
 * Is `numbers` for a table that may also be an array of rows.
 * @param {unknown} table
 * @param {string} name
 */
export function flat(table, name) {
  if (!isNested(table)) return numbers(table, name)
  const width = table[0].length
  const values = new Float64Array(table.length * width)
  for (let row = 0; row < table.length; row++) {
    const cells = numbers(table[row], `${name}[${row}]`) ?? []
    if (cells.length !== width)
      throw new XgevalError('input', `${name}[${row}] has ${cells.length} values, but the first row has ${width}`, { row })
    for (let i = 0; i < width; i++) values[row * width + i] = cells[i]
  }
  return values
}

/**
 * @param {unknown} value
 * @param {string} name
 */
export function wholeNumber(value, name, most = 2 ** 31 - 1) {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= most) return value
  throw new XgevalError('config', `${name} must be a whole number from 0 to ${most}, not ${show(value)}`)
}

/**
 * Returns the position of a value among the choices.
 * @param {unknown} value
 * @param {string} name
 * @param {readonly unknown[]} choices
 */
export function choice(value, name, choices) {
  if (choices.includes(value)) return choices.indexOf(value)
  throw new XgevalError('config', `${name} must be ${choices.filter((c) => c !== undefined).join(' or ')}, not ${show(value)}`)
}

/**
 * @param {unknown} value
 * @param {string} name
 */
export function text(value, name) {
  if (typeof value === 'string') return value
  throw new XgevalError('config', `${name} must be a string, not ${show(value)}`)
}

/**
 * @param {unknown} value
 * @param {string} name
 */
export function bytes(value, name) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
  if (Object.prototype.toString.call(value).endsWith('ArrayBuffer]')) return new Uint8Array(/** @type {ArrayBuffer} */ (value))
  throw new XgevalError('input', `${name} must be a Uint8Array or an ArrayBuffer, not ${show(value)}`)
}
