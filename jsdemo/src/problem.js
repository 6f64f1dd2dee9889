/** @import { Place } from './types.js' */

/** Something that the user can put right, and the control to show it beside. */
export class Problem extends Error {
  /** @param {Place} place @param {string} message @param {string[]} [classes] */
  constructor(place, message, classes) {
    super(message)
    this.place = place
    this.classes = classes
  }
}

/** @param {string} text from a file, so of any length */
export const quote = (text) => `“${text.length > 60 ? `${text.slice(0, 60)}…` : text}”`

/** @param {readonly string[]} texts */
export function quoteSome(texts) {
  const shown = texts.slice(0, 6).map(quote).join(', ')
  return texts.length > 6 ? `${shown} and ${texts.length - 6} more` : shown
}

/** @param {number} count @param {string} one @param {string} many */
export const plural = (count, one, many = `${one}s`) => `${count.toLocaleString('en')} ${count === 1 ? one : many}`

/** @param {unknown} thrown */
export const messageOf = (thrown) => (thrown instanceof Error ? thrown.message : String(thrown))

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? '' : '.')
