/** @import * as api from '../index.js' */
/** @import { Guest } from './guest.js' */
import { Input, NO_INPUTS } from './abi.js'
import { Accumulator, namesOf, toScores } from './accumulator.js'
import { bytes, checkKeys, choice, numbers, text, wholeNumber } from './check.js'
import { show, XgevalError } from './errors.js'
import { Batch, configSettings, metricSettings, newInputs, settingInputs } from './inputs.js'
import { Model } from './model.js'
import { Handle } from './resource.js'

const METRIC_OPTIONS = new Set(['params'])
const ACCUMULATOR_OPTIONS = new Set(['params', 'precision', 'firstRow'])
const MODEL_OPTIONS = new Set(['missing', 'classes', 'unknownCategories'])
const CURVE_OPTIONS = new Set(['maxPoints', 'column'])
const BIN_OPTIONS = new Set(['bins'])
const CONFUSION_OPTIONS = new Set(['thresholds'])
const KEPT_SCORERS = 64

/** @implements {api.Xgeval} */
export class Xgeval {
  #guest
  /** @type {Map<string | undefined, { handle: Handle, names: string[] }>} the accumulators that `score` reuses */
  #scorers = new Map()

  /** @param {Guest} guest */
  constructor(guest) {
    this.#guest = guest
  }

  get memoryBytes() {
    return this.#guest.exports.memory.buffer.byteLength
  }

  /**
   * @param {api.MetricSpec | readonly api.MetricSpec[]} metrics @param {api.Data} data @param {api.MetricOptions} [options]
   * @returns {any} a number for one metric and scores for a list, as the declarations say
   */
  score(metrics, data, options) {
    if (options !== undefined) checkKeys(options, METRIC_OPTIONS, 'option')
    const { inputs, flags, targets } = Batch.of(data)
    const { handle, names } = this.#scorer(metrics, options?.params)
    const listed = Array.isArray(metrics)
    const guest = this.#guest
    const first = guest.call(guest.exports.score, inputs, handle.id, flags, targets, +listed)
    return listed ? toScores(names, guest.take()) : first
  }

  /** @returns {api.MetricInfo[]} */
  metrics() {
    return this.#guest.json(this.#guest.exports.listMetrics, NO_INPUTS)
  }

  /**
   * @param {api.MetricSpec} metric @param {api.Params} [params]
   * @returns {api.Metric}
   */
  metric(metric, params) {
    if (Array.isArray(metric)) throw new XgevalError('config', 'metric takes one metric, not a list')
    return this.#guest.json(this.#guest.exports.describeMetric, settingInputs(metricSettings(metric, params)))
  }

  /**
   * @param {string} config
   * @returns {api.Metric}
   */
  loadMetric(config) {
    return this.#guest.json(this.#guest.exports.describeMetric, settingInputs(configSettings(config)))
  }

  /** @param {api.MetricSpec | readonly api.MetricSpec[]} metrics @param {api.AccumulatorOptions} [options] */
  accumulator(metrics, options = {}) {
    checkKeys(options, ACCUMULATOR_OPTIONS, 'option')
    const bits = 32 * choice(options.precision, 'precision', [undefined, 'float32', 'float64'])
    const inputs = settingInputs(metricSettings(metrics, options.params))
    const firstRow = wholeNumber(options.firstRow ?? 0, 'firstRow', Number.MAX_SAFE_INTEGER)
    return new Accumulator(this.#create(this.#guest.exports.newAccumulator, inputs, bits, firstRow))
  }

  /** @param {Uint8Array | ArrayBuffer} state */
  restore(state) {
    const inputs = newInputs()
    inputs[Input.bytes] = bytes(state, 'a saved state')
    return new Accumulator(this.#create(this.#guest.exports.restore, inputs))
  }

  /** @param {Uint8Array | ArrayBuffer | string} file @param {api.ModelOptions} [options] */
  loadModel(file, options = {}) {
    checkKeys(options, MODEL_OPTIONS, 'option')
    const { missing = NaN, classes = [], unknownCategories = 'error' } = options
    if (typeof missing !== 'number') throw new XgevalError('config', `missing must be a number, not ${show(missing)}`)
    if (!Array.isArray(classes)) throw new XgevalError('config', `classes must be an array, not ${show(classes)}`)
    const lenient = choice(unknownCategories, 'unknownCategories', ['error', 'missing'])
    const inputs = settingInputs(classes.flatMap((name) => ['class', text(name, 'a class name')]))
    inputs[Input.bytes] = typeof file === 'string' ? new TextEncoder().encode(file) : bytes(file, 'a model')
    return new Model(this.#create(this.#guest.exports.loadModel, inputs, missing, lenient))
  }

  /** @param {api.Data} data @param {api.CurveOptions} [options] */
  rocCurve(data, options) {
    const [thresholds, falsePositiveRate, truePositiveRate] = this.#curve(data, options, true)
    return { thresholds, falsePositiveRate, truePositiveRate }
  }

  /** @param {api.Data} data @param {api.CurveOptions} [options] */
  precisionRecallCurve(data, options) {
    const [thresholds, precision, recall] = this.#curve(data, options, false)
    return { thresholds, precision, recall }
  }

  /** @param {api.Data} data @param {api.BinOptions} [options] */
  calibration(data, options) {
    return this.#diagnose(this.#guest.exports.calibration, Batch.of(data), binsOf(options, 10))
  }

  /** @param {api.Data} data @param {{ thresholds?: api.Numbers }} [options] */
  confusion(data, options = {}) {
    checkKeys(options, CONFUSION_OPTIONS, 'option')
    const batch = Batch.of(data)
    batch.inputs[Input.thresholds] = numbers(options.thresholds, 'thresholds') ?? [0.5]
    return this.#diagnose(this.#guest.exports.confusion, batch)
  }

  /** @param {api.Data} data */
  classConfusion(data) {
    return this.#diagnose(this.#guest.exports.classConfusion, Batch.of(data))
  }

  /** @param {api.Data} data @param {api.BinOptions} [options] */
  residuals(data, options) {
    return this.#diagnose(this.#guest.exports.residuals, Batch.of(data), binsOf(options, 40))
  }

  /** @param {api.Data} data @param {api.BinOptions} [options] */
  density(data, options) {
    return this.#diagnose(this.#guest.exports.density, Batch.of(data), binsOf(options, 40))
  }

  /** @param {import('./abi.js').Export} exported @param {import('./abi.js').Inputs} inputs */
  #create(exported, inputs, a = 0, b = 0) {
    return new Handle(this.#guest, this.#guest.call(exported, inputs, a, b))
  }

  /** @param {api.MetricSpec | readonly api.MetricSpec[]} metrics @param {api.Params | undefined} params */
  #scorer(metrics, params) {
    const key = Array.isArray(metrics) || params !== undefined ? metricSettings(metrics, params).join('\0') : keyOf(metrics)
    const known = this.#scorers.get(key)
    if (known?.handle.alive) return known

    if (this.#scorers.size >= KEPT_SCORERS) {
      for (const { handle } of this.#scorers.values()) handle.free()
      this.#scorers.clear()
    }
    const handle = this.#create(this.#guest.exports.newAccumulator, settingInputs(metricSettings(metrics, params)))
    const scorer = { handle, names: namesOf(handle) }
    this.#scorers.set(key, scorer)
    return scorer
  }

  /** @param {api.Data} data @param {api.CurveOptions | undefined} options @param {boolean} roc */
  #curve(data, options = {}, roc) {
    checkKeys(options, CURVE_OPTIONS, 'option')
    const { inputs, flags, targets } = Batch.of(data)
    const guest = this.#guest
    const column = wholeNumber(options.column ?? 0, 'column')
    guest.call(guest.exports.curves, inputs, flags, targets, column, wholeNumber(options.maxPoints ?? 0, 'maxPoints'), +roc)
    return [guest.take(0), guest.take(1), guest.take(2)]
  }

  /** @param {import('./abi.js').Export} exported @param {Batch} batch */
  #diagnose(exported, { inputs, flags, targets }, bins = 0) {
    return this.#guest.json(exported, inputs, flags, targets, bins)
  }
}

/**
 * Spares the commonest calls all string work.
 * @param {unknown} metric
 */
function keyOf(metric) {
  return typeof metric === 'string' ? metric : /** @type {api.Metric | undefined} */ (metric)?.config
}

/** @param {api.BinOptions | undefined} options @param {number} usual */
function binsOf(options = {}, usual) {
  checkKeys(options, BIN_OPTIONS, 'option')
  return wholeNumber(options.bins ?? usual, 'bins')
}
