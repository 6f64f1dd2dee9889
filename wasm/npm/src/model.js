/** @import * as api from '../index.js' */
/** @import { Inputs } from './abi.js' */
import { Answer, Input, NO_INPUTS } from './abi.js'
import { namesOf, Stream } from './accumulator.js'
import { checkKeys, choice, numbers, typeName, wholeNumber } from './check.js'
import { show, XgevalError } from './errors.js'
import { Batch, metricSettings, newInputs, roundSettings, settingInputs, TRUTH_FIELDS } from './inputs.js'
import { Handle, Resource } from './resource.js'
import { RowReader } from './rows.js'

const PREDICT_OPTIONS = new Set(['columns', 'baseMargin', 'iterations', 'treeLimit', 'out'])
const EVALUATE_OPTIONS = new Set(['metrics', 'params', 'iterations', 'treeLimit'])
const EVALUATION_OPTIONS = new Set([...EVALUATE_OPTIONS, 'byRound'])
const LABELLED_FIELDS = new Set(['features', 'columns', 'baseMargin', ...TRUTH_FIELDS])
const SPARSE_FIELDS = new Set(['indptr', 'indices', 'values'])
const MODEL_COLUMNS = -1

/** @implements {api.Model} */
export class Model extends Resource {
  /** @type {api.ModelInfo | undefined} */
  #info
  /** @type {RowReader | undefined} */
  #reader

  get info() {
    const { guest } = this.handle
    return /** @type {api.ModelInfo} */ (this.#info ??= guest.json(guest.exports.describeModel, NO_INPUTS, this.handle.id))
  }

  /** @param {api.Features} features @param {api.PredictOptions} [options] */
  predict(features, options) {
    return this.#answer(Answer.prediction, features, options)
  }

  /** @param {api.Row} row @param {api.PredictOptions} [options] */
  predictRow(row, options) {
    return this.#answer(Answer.prediction, this.#read([row]), options)
  }

  /** @param {api.Features} features @param {api.PredictOptions} [options] */
  margins(features, options) {
    return this.#answer(Answer.margin, features, options)
  }

  /** @param {api.Features} features @param {api.PredictOptions} [options] */
  probabilities(features, options) {
    return this.#answer(Answer.probability, features, options)
  }

  /** @param {api.Features} features @param {api.PredictOptions<Int32Array>} [options] */
  classes(features, options) {
    return this.#answer(Answer.classes, features, options)
  }

  /** @param {api.Features} features @param {api.PredictOptions<Int32Array>} [options] */
  leaves(features, options) {
    return this.#answer(Answer.leaves, features, options)
  }

  /** @param {api.Features} features @param {api.PredictOptions} [options] */
  metricInput(features, options) {
    return this.#answer(Answer.metricInput, features, options)
  }

  /** @param {readonly api.Row[]} rows */
  encode(rows) {
    if (!Array.isArray(rows)) throw new XgevalError('input', `rows must be an array, not ${show(rows)}`)
    return new Float32Array(this.#read(rows))
  }

  /** @param {api.LabelledRows} data @param {api.EvaluateOptions} [options] */
  evaluate(data, options = {}) {
    return this.#once(data, options, false, (evaluation) => evaluation.results())
  }

  /** @param {api.LabelledRows} data @param {api.EvaluateOptions} [options] */
  learningCurve(data, options = {}) {
    return this.#once(data, options, true, (evaluation) => evaluation.learningCurve())
  }

  /** @param {api.EvaluateOptions & { byRound?: boolean }} [options] */
  evaluation(options = {}) {
    checkKeys(options, EVALUATION_OPTIONS, 'option')
    const byRound = choice(options.byRound ?? false, 'byRound', [false, true])
    const inputs = settingInputs([...roundSettings(options), ...metricSettings(options.metrics ?? [], options.params)])
    const { guest, id } = this.handle
    return new Evaluation(new Handle(guest, guest.call(guest.exports.newEvaluation, inputs, id, byRound)), this)
  }

  /**
   * @template T
   * @param {api.LabelledRows} data @param {api.EvaluateOptions} options @param {boolean} byRound
   * @param {(evaluation: Evaluation) => T} read
   */
  #once(data, options, byRound, read) {
    checkKeys(options, EVALUATE_OPTIONS, 'option')
    const evaluation = this.evaluation({ ...options, byRound })
    try {
      return read(evaluation.add(data))
    } finally {
      evaluation.free()
    }
  }

  /**
   * @template {Float32Array | Int32Array} [T=Float32Array]
   * @param {number} answer @param {api.Features} features @param {api.PredictOptions<T>} [options]
   * @returns {T}
   */
  #answer(answer, features, options = {}) {
    checkKeys(options, PREDICT_OPTIONS, 'option')
    const { out } = options
    const inputs = settingInputs(roundSettings(options))
    const columns = putFeatures(inputs, this, features, options)
    if (out !== undefined) {
      if (typeName(out) === undefined) throw new XgevalError('input', `out must be a typed array, not ${show(out)}`)
      inputs[Input.out] = out
    }
    const { guest, id } = this.handle
    guest.call(guest.exports.predict, inputs, id, answer, columns)
    return guest.take()
  }

  /** @param {readonly api.Row[]} rows */
  #read(rows) {
    return (this.#reader ??= new RowReader(this.info.features)).read(rows, this.#encode)
  }

  /** @param {Inputs} inputs */
  #encode = (inputs) => {
    const { guest, id } = this.handle
    guest.call(guest.exports.encode, inputs, id)
    return /** @type {Float32Array} */ (guest.take())
  }
}

/**
 * Adds rows of features to the inputs, and returns their columns.
 * @param {Inputs} inputs @param {Model} model @param {api.Features} features @param {api.RowOptions} options
 */
function putFeatures(inputs, model, features, { columns, baseMargin }) {
  if (features == null) throw new XgevalError('input', 'there are no features')
  if (Array.isArray(features) && typeof features[0] === 'object' && features[0] !== null) {
    inputs[Input.features] = model.encode(features)
  } else if (typeof features === 'object' && !ArrayBuffer.isView(features) && 'indptr' in features) {
    checkKeys(features, SPARSE_FIELDS, 'field')
    inputs[Input.rowStarts] = numbers(features.indptr, 'indptr')
    inputs[Input.indices] = numbers(features.indices, 'indices')
    inputs[Input.features] = numbers(features.values, 'values', true)
    if (!inputs[Input.rowStarts]?.length) throw new XgevalError('input', 'indptr is empty; it starts with 0')
  } else {
    inputs[Input.features] = numbers(features, 'features', true)
  }
  inputs[Input.baseMargin] = numbers(baseMargin, 'baseMargin')
  return columns === undefined ? MODEL_COLUMNS : wholeNumber(columns, 'columns')
}

/** @implements {api.Evaluation} */
class Evaluation extends Stream {
  #model

  /** @param {Handle} handle @param {Model} model */
  constructor(handle, model) {
    super(handle)
    this.#model = model
  }

  /** @param {api.LabelledRows} data */
  add(data) {
    checkKeys(data, LABELLED_FIELDS, 'field')
    const { inputs, flags, targets } = new Batch(data, newInputs())
    const columns = putFeatures(inputs, this.#model, data.features, data)
    const { guest, id } = this.handle
    guest.call(guest.exports.evaluate, inputs, id, flags, targets, columns)
    return this
  }

  learningCurve() {
    const { guest, id } = this.handle
    const names = namesOf(this.handle)
    const { rounds, values } = guest.json(guest.exports.learningCurve, NO_INPUTS, id)
    const column = (/** @type {number} */ i) => values.map((/** @type {number[]} */ round) => round[i])
    return { rounds, metrics: Object.fromEntries(names.map((name, i) => [name, column(i)])) }
  }
}
