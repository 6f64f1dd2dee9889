// Guesses the task and the columns. Where a guess would be a coin toss, the choice is left to the user.
/** @import { ModelInfo } from 'xgeval' */
/** @import { Layout, Role, Setup, TaskName } from './types.js' */
import { featureMatches, fold, isIndex } from './table/names.js'
import { isMissing, isNumber, skim } from './table/numbers.js'
import { firstMetrics, targetsOf, taskOf } from './tasks.js'

/** Patterns for folded names, the surest first. @type {Record<Role, RegExp[]>} */
const NAMES = {
  lower: [/^(label |y )?lower( bound)?$/],
  upper: [/^(label |y )?upper( bound)?$/],
  baseMargin: [/^base margin ?\d*$/],
  group: [/^(qid|query( ?id)?)$/, /^group( ?id)?$/],
  weight: [/^(sample|row|instance|case) ?weights?$/],
  label: [
    /^(label|y ?true)$/,
    /^(labels|target|y|y ?test|actuals?|(ground )?truth|observed|outcome|relevance|rel)$/,
    /^(class|response)$|^(true|actual|observed)\b/,
    /^(label|target|y) ?\d+$/,
  ],
  prediction: [
    /^(prediction|y ?pred|y ?hat)$/,
    /\b(prob|proba|probs|probability)\d*\b/,
    /\b(pred|preds|predicted|predictions?|forecast|estimate|fitted)\d*\b/,
    /^p( .+|\d*)$/,
    /\b(scores?|margin|logit|output)\d*\b/,
    /^\d+$/,
  ],
}
const ID = /\bid$|^(index|row|key|fold)$/

/** What the first rows say about a column. */
class Column {
  /** @param {Layout} layout @param {number} index */
  constructor({ names, sample }, index) {
    const cells = sample.map((row) => row.cells[index] ?? '').filter((cell) => !isMissing(cell))
    this.index = index
    this.name = fold(names[index])
    this.isId = isIndex(names[index]) || ID.test(this.name)
    this.values = cells.filter(isNumber).map((cell) => skim(cell) ?? NaN)
    // A stray word in a column of numbers is reported when the column is read.
    this.numeric = this.values.length * 2 >= cells.length
    this.texts = new Set(cells.map((cell) => cell.trim()))
    this.distinct = this.numeric ? new Set(this.values).size : this.texts.size
    this.numeric ? new Set(this.values).size : new Set(cells.map((cell) => cell.trim())).size
    this.whole = this.values.every(Number.isInteger)
    this.discrete = !this.numeric || this.whole
    this.unitShare = this.values.filter((value) => value >= 0 && value <= 1).length / Math.max(1, cells.length)
  }
}

/**
 * @param {Layout} layout @param {ModelInfo | undefined} model
 * @returns {Setup}
 */
export function guessSetup(layout, model) {
  const features = new Set(model ? featureMatches(model, layout.names).flat() : [])
  let free = [...layout.names.keys()].filter((index) => !features.has(index)).map((index) => new Column(layout, index))

  /** @param {Column[]} columns */
  const claim = (columns) => ((free = free.filter((column) => !columns.includes(column))), columns)
  /** @param {RegExp[]} patterns */
  const matching = (patterns) =>
    patterns.map((pattern) => free.filter(({ name }) => pattern.test(name))).filter((found) => found.length > 0)
  /** @param {RegExp[]} patterns */
  const named = (patterns) => matching(patterns).at(0) ?? []
  /** @param {Column[]} columns @param {number} count */
  const exactly = (columns, count) => claim(columns.length === count ? columns : [])
  const others = () => free.filter((column) => !column.isId)

  const targets = targetsOf(model)
  let label = exactly(named(NAMES.label), targets)
  const bounded = model ? taskOf(model) === 'survival' : label.length === 0
  const [lower, upper] = [NAMES.lower, NAMES.upper].map((patterns) => exactly(bounded ? named(patterns) : [], 1))
  const group = exactly(model ? (model.task === 'ranking' ? named(NAMES.group) : []) : named(NAMES.group.slice(0, 1)), 1)
  const baseMargin = model ? exactly(named(NAMES.baseMargin), model.outputs) : []
  let weight = exactly(named(NAMES.weight), 1)
  let prediction = model ? [] : claim(bestPredictions(matching(NAMES.prediction)))

  const byPosition = model && features.size === 0 ? model.features.length : 0
  const plainWeight = named([/^(weights?|w)$/])
  const unlabelled = label.length + lower.length === 0
  // Among other measurements, or in the place of the label, a column called weight is likely one of them.
  if (weight.length === 0 && !unlabelled && (model || prediction.length > 0) && others().length === byPosition + 1)
    weight = exactly(plainWeight, 1)

  if (unlabelled && !model && prediction.length === 0 && others().length === 2) {
    const [first, second] = others()
    label = claim([second.discrete && !first.discrete ? second : first])
  } else if (unlabelled && byPosition === 0) {
    label = exactly(others(), targets)
  }
  if (!model && prediction.length === 0 && label.length > 0) {
    const numeric = others().filter((column) => column.numeric)
    prediction = numeric.length === 1 || sumToOne(numeric) ? numeric : []
  }

  const task = model ? taskOf(model) : guessTask(label[0], prediction, group.length > 0, lower.length * upper.length > 0)
  if (task !== 'multiclass')
    prediction = [prediction.length === 2 && sumToOne(prediction) ? positiveOf(prediction) : prediction[0]].filter(Boolean)
  const margins = task === 'binary' && prediction[0]?.unitShare < 0.75

  /** @param {Column[]} columns */
  const at = (columns) => columns.map(({ index }) => index)
  return {
    task,
    columns: {
      label: at(label),
      prediction: at(prediction),
      lower: at(lower),
      upper: at(upper),
      group: at(group),
      weight: at(weight),
      baseMargin: at(baseMargin),
    },
    classes: [],
    metrics: margins ? ['auc', 'aucpr', 'average-precision'] : firstMetrics(task, model),
    params: '',
    decimal: 'auto',
    rounds: 'default',
    missing: '',
    categories: 'names',
    curveMetric: '',
    curveColumn: 0,
  }
}

/** @param {Column[]} columns */
function sumToOne(columns) {
  return columns.length > 1 && Math.abs(columns.reduce((sum, { values }) => sum + values[0], 0) - 1) < 0.02
}

/**
 * Takes the surest candidates, unless they are predicted classes and the file has their probabilities too.
 * @param {Column[][]} candidates
 */
function bestPredictions(candidates) {
  const [first = []] = candidates
  if (sumToOne(first) || !first.some(({ discrete, distinct }) => discrete && distinct <= 20)) return first
  const probabilities = candidates.map((columns) => columns.filter(({ whole, unitShare }) => !whole && unitShare === 1))
  return probabilities.find((columns) => columns.length > 0) ?? first
}

/** @param {Column[]} pair of class probabilities */
const positiveOf = (pair) => pair.find(({ name }) => /(\D1|^1|\btrue|\byes|\bpos(itive)?)$/.test(name)) ?? pair[1]

/**
 * @param {Column | undefined} label @param {Column[]} predictions @param {boolean} grouped @param {boolean} bounded
 * @returns {TaskName}
 */
function guessTask(label, predictions, grouped, bounded) {
  if (bounded) return 'survival'
  if (grouped) return 'ranking'
  if (!label) return 'regression'
  const prediction = predictions.at(0)
  // Text that never matches a label is more likely numbers with a unit, which reading them will point out.
  if (prediction && !prediction.numeric) return [...prediction.texts].some((text) => label.texts.has(text)) ? 'classes' : 'regression'
  if (label.discrete && predictions.length > 2 && (sumToOne(predictions) || label.distinct === predictions.length)) return 'multiclass'
  if (!label.numeric) return 'binary'
  if (!label.whole) return 'regression'
  const fewLabels = label.distinct <= 10 && label.values.length >= 3 * label.distinct
  if (label.unitShare === 1) return 'binary'
  if (prediction?.whole && fewLabels) return 'classes'
  return label.distinct <= 2 && (prediction?.unitShare ?? 0) >= 0.75 ? 'binary' : 'regression'
}
