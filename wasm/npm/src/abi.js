// The numbers of internal/abi, and the guest's exports.

/** The export that prepares an instance. Its number changes with the protocol. */
export const PROTOCOL = 'start1'

export const Input = /** @type {const} */ ({
  predictions: 0,
  labels: 1,
  weights: 2,
  groups: 3,
  queries: 4,
  labelLower: 5,
  labelUpper: 6,
  features: 7,
  baseMargin: 8,
  rowStarts: 9,
  indices: 10,
  thresholds: 11,
  bytes: 12,
  texts: 13,
  settings: 14,
  out: 15,
})

/** The arrays of the element types, in their order. */
export const ARRAY_TYPES = [Uint8Array, Int32Array, BigInt64Array, Float32Array, Float64Array]

/** Flags that describe a batch. */
export const Flag = /** @type {const} */ ({ wide: 1, bigQueries: 2, textQueries: 4 })

/** The kinds of answer that `predict` gives. */
export const Answer = /** @type {const} */ ({ prediction: 0, margin: 1, probability: 2, classes: 3, leaves: 4, metricInput: 5 })

/** The kinds of cell that are not numbers. */
export const Cell = /** @type {const} */ ({ no: 0, yes: 1, text: 2 })

/** @type {Inputs} */
export const NO_INPUTS = []

/** @typedef {Uint8Array | Int32Array | BigInt64Array | Float32Array | Float64Array} TypedArray */
/** @typedef {(import('../index.js').Numbers | BigInt64Array | readonly (number | null)[] | undefined)[]} Inputs */
/** @typedef {(a?: number, b?: number, c?: number, d?: number, e?: number) => number} Export */
/**
 * @typedef {{ memory: WebAssembly.Memory } & Record<
 *   | '_initialize' | typeof PROTOCOL | 'free'
 *   | 'listMetrics' | 'describeMetric'
 *   | 'newAccumulator' | 'restore' | 'score' | 'add' | 'merge' | 'reset' | 'save'
 *   | 'names' | 'rows' | 'results' | 'result'
 *   | 'loadModel' | 'describeModel' | 'encode' | 'predict' | 'newEvaluation' | 'evaluate' | 'learningCurve'
 *   | 'curves' | 'calibration' | 'confusion' | 'classConfusion' | 'residuals' | 'density',
 *   Export>} Exports
 */
