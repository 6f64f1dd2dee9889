// Turns the caller's objects into the inputs of a call.
/** @import { Data, MetricSpec, Params, RoundOptions, Truth } from '../index.js' */
/** @import { Inputs } from './abi.js' */
import { Flag, Input } from './abi.js'
import { checkKeys, choice, flat, isNested, numbers, text, typeName, wholeNumber } from './check.js'
import { messageOf, show, XgevalError } from './errors.js'

export const TRUTH_FIELDS = ['labels', 'weights', 'targets', 'groups', 'queries', 'labelLower', 'labelUpper']
const DATA_FIELDS = new Set(['predictions', ...TRUTH_FIELDS])

const encoder = new TextEncoder()

/** @returns {Inputs} */
export function newInputs() {
  return new Array(Input.out + 1)
}

/** @param {readonly string[]} texts */
export function packTexts(texts) {
  const cut = texts.find((item) => item.includes('\0'))
  if (cut !== undefined) throw new XgevalError('input', `${show(cut)} holds a NUL character`)
  return encoder.encode(texts.length === 0 ? '' : texts.join('\0') + '\0')
}

/**
 * Returns inputs that hold settings: keys and values in turn.
 * @param {readonly string[]} settings
 */
export function settingInputs(settings) {
  const inputs = newInputs()
  if (settings.length > 0) inputs[Input.settings] = packTexts(settings)
  return inputs
}

/** Rows to score, or what a model's predictions are scored against. */
export class Batch {
  /**
   * @param {Truth & Partial<Data>} data
   * @param {Inputs} inputs
   */
  constructor(data, inputs) {
    const predictions = (inputs[Input.predictions] = flat(data.predictions, 'predictions'))
    const labels = (inputs[Input.labels] = flat(data.labels, 'labels'))
    const weights = (inputs[Input.weights] = numbers(data.weights, 'weights'))
    const lower = (inputs[Input.labelLower] = numbers(data.labelLower, 'labelLower'))
    const upper = (inputs[Input.labelUpper] = numbers(data.labelUpper, 'labelUpper'))
    inputs[Input.groups] = numbers(data.groups, 'groups')
    const narrow = isNarrow(predictions) && isNarrow(labels) && isNarrow(weights) && isNarrow(lower) && isNarrow(upper)

    this.inputs = inputs
    this.targets = wholeNumber(data.targets ?? (isNested(data.labels) ? data.labels[0].length : 0), 'targets')
    this.flags = (narrow ? 0 : Flag.wide) | (data.queries == null ? 0 : putQueries(inputs, data.queries))
    if (isNested(data.predictions)) checkRows(data.predictions, (labels?.length || lower?.length || 0) / (this.targets || 1))
  }

  /** @param {Data} data */
  static of(data) {
    checkKeys(data, DATA_FIELDS, 'field')
    if (data.predictions == null) throw new XgevalError('input', 'the data has no predictions')
    return new Batch(data, newInputs())
  }
}

/**
 * Once flat, a table that is the wrong way round would look like any other.
 * @param {unknown[]} predictions
 * @param {number} rows
 */
function checkRows(predictions, rows) {
  if (predictions.length !== rows)
    throw new XgevalError('input', `there are ${predictions.length} rows of predictions, but ${rows} of labels`)
}

/** @param {ArrayLike<number> | undefined} array */
function isNarrow(array) {
  return array === undefined || array instanceof Float32Array || array.length === 0 || typeName(array) === 'Float32Array'
}

/**
 * @param {Inputs} inputs
 * @param {NonNullable<Truth['queries']>} queries
 */
function putQueries(inputs, queries) {
  if (typeName(queries) === 'BigInt64Array') {
    inputs[Input.queries] = /** @type {BigInt64Array} */ (queries)
    return Flag.bigQueries
  }
  if (!Array.isArray(queries) || typeof queries[0] !== 'string') {
    inputs[Input.queries] = numbers(queries, 'queries')
    return 0
  }
  const row = queries.findIndex((id) => typeof id !== 'string')
  if (row >= 0) throw new XgevalError('input', `queries[${row}] is ${show(queries[row])}, but the first id is a string`, { row })
  inputs[Input.texts] = packTexts(queries)
  return Flag.textQueries
}

/**
 * @param {MetricSpec | readonly MetricSpec[]} metrics
 * @param {Params | undefined} params
 */
export function metricSettings(metrics, params) {
  const settings = []
  for (const metric of Array.isArray(metrics) ? metrics : [metrics]) {
    if (metric?.config) settings.push(...configSettings(metric.config))
    else settings.push('metric', text(metric, 'a metric'))
  }
  if (params === undefined) return settings
  if (typeof params !== 'object' || params === null || Symbol.iterator in params) {
    throw new XgevalError('config', `params must be a plain object, not ${show(params)}`)
  }
  for (const [name, value] of Object.entries(params)) {
    settings.push('param', `${name}=${Array.isArray(value) || ArrayBuffer.isView(value) ? `[${value}]` : value}`)
  }
  return settings
}

/**
 * Takes a configuration's JSON apart, since the core is built without a JSON library.
 * @param {string} config
 */
export function configSettings(config) {
  let parsed
  try {
    parsed = JSON.parse(text(config, 'it'))
  } catch (cause) {
    throw new XgevalError('config', `a metric's configuration must be JSON: ${messageOf(cause)}`, { cause })
  }
  const { name, ...blocks } = Object(parsed)
  const settings = ['config', text(name, "the name in a metric's configuration")]
  for (const [block, values] of Object.entries(blocks)) {
    if (typeof values !== 'object') throw new XgevalError('config', `${block} must hold parameters, not ${show(values)}`)
    settings.push('block', block)
    for (const key in values) settings.push('stored', `${key}=${text(values[key], key)}`)
  }
  return settings
}

/** @param {RoundOptions} options */
export function roundSettings({ iterations, treeLimit }) {
  if (treeLimit !== undefined) {
    if (iterations !== undefined) throw new XgevalError('config', 'give iterations or treeLimit, not both')
    return ['treeLimit', String(wholeNumber(treeLimit, 'treeLimit'))]
  }
  if (iterations === undefined) return []
  if (Array.isArray(iterations) && iterations.length === 2) {
    return ['iterations', iterations.map((round) => wholeNumber(round, 'a round')).join(':')]
  }
  choice(iterations, 'iterations, unless it is a pair of rounds,', ['best', 'all'])
  return ['iterations', String(iterations)]
}
