// The host's side of the protocol that internal/abi describes.
/** @import { ErrorCode } from '../index.js' */
/** @import { Export, Exports, Inputs, TypedArray } from './abi.js' */
import { ARRAY_TYPES, Input, NO_INPUTS, PROTOCOL } from './abi.js'
import { typeName } from './check.js'
import { messageOf, XgevalError } from './errors.js'
import { wasiImports } from './wasi.js'

const decoder = new TextDecoder('utf-8', { ignoreBOM: true })
// Copying this few elements one by one is quicker than making a view of them.
const FEW = 16

/** A running guest program, and the arrays of the call in progress. */
export class Guest {
  /** Counts starts. Handles from an earlier one are void. */
  generation = 0
  exports = /** @type {Exports} */ ({})

  #module
  #limit
  /** @type {Inputs} */
  #inputs = NO_INPUTS
  /** @type {(TypedArray | undefined)[]} */
  #outputs = []
  /** @type {TypedArray[]} guest memory, as each element type */
  #views = []
  /** @type {XgevalError | undefined} */
  #failure
  #lastWords = ''

  /**
   * @param {WebAssembly.Module} module
   * @param {number} limit the memory budget in bytes, or 0 for the most
   */
  constructor(module, limit) {
    this.#module = module
    this.#limit = limit
  }

  async start() {
    this.#adopt(await WebAssembly.instantiate(this.#module, this.#imports()))
    return this
  }

  /**
   * Calls an export, which can read `inputs` meanwhile, and returns its value.
   * @param {Export} exported
   * @param {Inputs} inputs
   */
  call(exported, inputs, a = 0, b = 0, c = 0, d = 0, e = 0) {
    let value = 0
    this.#inputs = inputs
    try {
      value = exported(a, b, c, d, e)
    } catch (cause) {
      this.#failure = this.#restart(cause)
    }
    this.#inputs = NO_INPUTS
    const failure = this.#failure
    if (failure === undefined) return value
    this.#failure = undefined
    this.#outputs = []
    throw failure
  }

  /**
   * Calls an export that answers in JSON.
   * @param {Export} exported
   * @param {Inputs} inputs
   */
  json(exported, inputs, a = 0, b = 0, c = 0) {
    this.call(exported, inputs, a, b, c)
    return JSON.parse(decoder.decode(/** @type {Uint8Array} */ (this.take())))
  }

  /**
   * Hands over a result of the last call.
   * @template {TypedArray} [T=Float64Array]
   */
  take(output = 0) {
    const array = this.#outputs[output]
    this.#outputs[output] = undefined
    return /** @type {T} */ (array)
  }

  #imports() {
    const print = (/** @type {string} */ text) => (this.#lastWords += text)
    return {
      wasi_snapshot_preview1: wasiImports(this.#module, () => this.exports.memory.buffer, print),
      xgeval: {
        length: (/** @type {number} */ input) => this.#inputs[input]?.length ?? 0,
        read: this.#read.bind(this),
        allocate: this.#allocate.bind(this),
        write: this.#write.bind(this),
        fail: this.#fail.bind(this),
      },
    }
  }

  /** @param {WebAssembly.Instance} instance */
  #adopt({ exports }) {
    if (!(PROTOCOL in exports)) throw new Error('the module is not the xgeval.wasm of this version of the package')
    this.exports = /** @type {Exports} */ (/** @type {unknown} */ (exports))
    this.generation++
    this.exports._initialize()
    this.exports[PROTOCOL](this.#limit)
    this.#viewMemory()
  }

  /**
   * Go's runtime cannot go on after a trap or a failure to grow its memory, so it is replaced.
   * @param {unknown} cause
   */
  #restart(cause) {
    const reason = this.#lastWords.split('\n\n')[0] || messageOf(cause)
    this.#lastWords = ''
    this.#adopt(new WebAssembly.Instance(this.#module, this.#imports()))
    const message = `the core was restarted, and its models and accumulators are lost: ${reason}`
    return new XgevalError(reason.includes('out of memory') ? 'memory' : 'internal', message, { cause })
  }

  #viewMemory() {
    const { buffer } = this.exports.memory
    this.#views = ARRAY_TYPES.map((Type) => new Type(buffer))
  }

  /** @param {number} type */
  #view(type) {
    // Growing the memory empties every view of it.
    if (this.#views[0].length === 0) this.#viewMemory()
    return /** @type {Float64Array} */ (this.#views[type])
  }

  /** @param {number} input @param {number} type @param {number} from @param {number} count @param {number} at */
  #read(input, type, from, count, at) {
    const source = /** @type {Float64Array | (number | null)[]} */ (this.#inputs[input])
    const view = this.#view(type)
    if (ArrayBuffer.isView(source)) {
      view.set(count === source.length ? source : source.subarray(from, from + count), at)
    } else {
      for (let i = 0; i < count; i++) view[at + i] = source[from + i] ?? NaN
    }
  }

  /** @param {number} output @param {number} type @param {number} length */
  #allocate(output, type, length) {
    const Type = ARRAY_TYPES[type]
    const given = this.#inputs[Input.out]
    if (given !== undefined) {
      this.#outputs[output] = /** @type {TypedArray} */ (given)
      if (typeName(given) === Type.name && given.length === length) return true
      this.#failure = new XgevalError('input', `out must be a ${Type.name} of length ${length}`)
      return false
    }
    try {
      this.#outputs[output] = new Type(length)
      return true
    } catch (cause) {
      this.#failure = new XgevalError('memory', `there is no room for a result of ${length} values`, { cause })
      return false
    }
  }

  /** @param {number} output @param {number} type @param {number} to @param {number} count @param {number} at */
  #write(output, type, to, count, at) {
    const target = /** @type {Float64Array} */ (this.#outputs[output])
    const view = this.#view(type)
    if (count > FEW) target.set(view.subarray(at, at + count), to)
    else for (let i = 0; i < count; i++) target[to + i] = view[at + i]
  }

  /** @param {number} at @param {number} size */
  #fail(at, size) {
    const [code, row, ...lines] = decoder.decode(this.#view(0).subarray(at, at + size)).split('\n')
    this.#failure ??= new XgevalError(/** @type {ErrorCode} */ (code), lines.join('\n'), { row: row ? Number(row) : undefined })
  }
}
