/** @import * as api from '../index.js' */
/** @import { Handle } from './resource.js' */
import { NO_INPUTS } from './abi.js'
import { show, XgevalError } from './errors.js'
import { Batch } from './inputs.js'
import { Resource } from './resource.js'

/**
 * Returns the names that the results of an accumulator or an evaluation go by.
 * @param {Handle} handle
 * @returns {string[]}
 */
export function namesOf({ guest, id }) {
  return guest.json(guest.exports.names, NO_INPUTS, id)
}

/**
 * @param {readonly string[]} names
 * @param {Float64Array} values
 */
export function toScores(names, values) {
  /** @type {api.Scores} */
  const scores = {}
  for (let i = 0; i < names.length; i++) scores[names[i]] = values[i]
  return scores
}

/** What accumulators and evaluations have in common. */
export class Stream extends Resource {
  get rows() {
    const { guest, id } = this.handle
    return guest.call(guest.exports.rows, NO_INPUTS, id)
  }

  results() {
    const { guest, id } = this.handle
    const names = namesOf(this.handle)
    guest.call(guest.exports.results, NO_INPUTS, id)
    return toScores(names, guest.take())
  }
}

/** @implements {api.Accumulator} */
export class Accumulator extends Stream {
  /** @param {api.Data} data */
  add(data) {
    const { inputs, flags, targets } = Batch.of(data)
    const { guest, id } = this.handle
    guest.call(guest.exports.add, inputs, id, flags, targets)
    return this
  }

  /** @param {string} [name] */
  result(name) {
    const { guest, id } = this.handle
    const names = namesOf(this.handle)
    const index = names.indexOf(name ?? names[0])
    if (index < 0) throw new XgevalError('config', `${show(name)} is not among this accumulator's ${names.join(', ')}`)
    return guest.call(guest.exports.result, NO_INPUTS, id, index)
  }

  /** @param {api.Accumulator} other */
  merge(other) {
    const { guest, id } = this.handle
    if (!(other instanceof Accumulator) || other.handle.guest !== guest) {
      throw new XgevalError('input', 'merge takes an accumulator of the same instance; bring others over with save and restore')
    }
    guest.call(guest.exports.merge, NO_INPUTS, id, other.handle.id)
    return this
  }

  reset() {
    const { guest, id } = this.handle
    guest.call(guest.exports.reset, NO_INPUTS, id)
    return this
  }

  save() {
    const { guest, id } = this.handle
    guest.call(guest.exports.save, NO_INPUTS, id)
    return /** @type {Uint8Array<ArrayBuffer>} */ (guest.take())
  }
}
