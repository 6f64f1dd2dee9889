/** @import { ErrorCode } from '../index.js' */

export class XgevalError extends Error {
  /** @override */
  name = /** @type {const} */ ('XgevalError')

  /**
   * @param {ErrorCode} code
   * @param {string} message
   * @param {{ row?: number, cause?: unknown }} [details]
   */
  constructor(code, message, { row, ...options } = {}) {
    super(message, options)
    this.code = code
    this.row = row
  }
}

/**
 * Shows a value that has the wrong type, briefly.
 * @param {unknown} value
 */
export function show(value) {
  if (typeof value === 'string') return `the string ${JSON.stringify(value.slice(0, 40))}`
  if (typeof value === 'bigint') return `${value}n`
  if (Object(value) !== value) return String(value)
  return `a value of type ${Object.prototype.toString.call(value).slice(8, -1)}`
}

/** @param {unknown} thrown */
export function messageOf(thrown) {
  return thrown instanceof Error ? thrown.message : String(thrown)
}
