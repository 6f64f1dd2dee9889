/** @import { Guest } from './guest.js' */
import { NO_INPUTS } from './abi.js'
import { XgevalError } from './errors.js'

// Compilers lower `using` to this symbol on hosts that lack their own.
/** @type {typeof Symbol.dispose} */
const dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose')

// Workers have a FinalizationRegistry only from the compatibility date 2025-05-05 on.
const forgotten = globalThis.FinalizationRegistry ? new FinalizationRegistry((/** @type {Handle} */ handle) => handle.free()) : undefined

/** The number under which the guest holds an object. */
export class Handle {
  #id
  #generation

  /** @param {Guest} guest @param {number} id */
  constructor(guest, id) {
    this.guest = guest
    this.#id = id
    this.#generation = guest.generation
  }

  get alive() {
    return this.#id !== 0 && this.#generation === this.guest.generation
  }

  get id() {
    if (this.alive) return this.#id
    throw new XgevalError('freed', this.#id === 0 ? 'this object was freed' : 'this object was lost when the core was restarted')
  }

  free() {
    if (this.alive) this.guest.call(this.guest.exports.free, NO_INPUTS, this.#id)
    this.#id = 0
  }
}

/** A public object that owns a handle. */
export class Resource {
  /** @param {Handle} handle */
  constructor(handle) {
    /** @protected */
    this.handle = handle
    forgotten?.register(this, handle, this)
  }

  free() {
    forgotten?.unregister(this)
    this.handle.free()
  }

  [dispose]() {
    this.free()
  }
}
