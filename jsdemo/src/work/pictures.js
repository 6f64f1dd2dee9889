// Asks the core for the numbers behind each picture.
/** @import { Confusion, Xgeval } from 'xgeval' */
/** @import { Cut, Data, PictureData } from '../types.js' */
import { XgevalError } from 'xgeval'

const CURVE_POINTS = 400
const SLIDER_STEPS = 200
const CUTOFFS = Array.from({ length: 20 }, (_, i) => i + 1)

/** @type {{ [Name in Exclude<keyof PictureData, 'learningCurve'>]: (x: Xgeval, data: Data, options: { column: number, params: Record<string, string> }) => PictureData[Name] }} */
export const PICTURES = {
  density: (x, data) => x.density(data, { bins: binsFor(data, 3, 48) }),
  residuals: (x, data) => x.residuals(data, { bins: binsFor(data, 1.5, 60) }),
  calibration: (x, data) => x.calibration(data),
  classConfusion: (x, data) => x.classConfusion(data),
  thresholds: (x, data) => x.confusion(data, { thresholds: sliderPositions(data.predictions) }).map((matrix) => withRatios(x, matrix)),
  roc(x, data, { column }) {
    const { thresholds, falsePositiveRate, truePositiveRate } = x.rocCurve(data, { column, maxPoints: CURVE_POINTS })
    return Array.from(thresholds, (threshold, i) => ({
      threshold,
      falsePositiveRate: falsePositiveRate[i],
      truePositiveRate: truePositiveRate[i],
    }))
  },
  precisionRecall(x, data, { column }) {
    const { thresholds, precision, recall } = x.precisionRecallCurve(data, { column, maxPoints: CURVE_POINTS })
    return Array.from(thresholds, (threshold, i) => ({ threshold, precision: precision[i], recall: recall[i] }))
  },
  cutoffs(x, data, { params }) {
    const names = CUTOFFS.map((k) => `ndcg@${k}`)
    return { metric: 'ndcg', steps: CUTOFFS, values: Object.values(x.score(names, data, { params })) }
  },
}

/** @param {Data} data @param {number} factor @param {number} most */
const binsFor = ({ predictions }, factor, most) => Math.max(8, Math.min(most, Math.round(factor * Math.sqrt(predictions.length))))

/**
 * Returns round thresholds across [0, 1] or, for scores that are not probabilities, across their span.
 * @param {Data['predictions']} scores
 */
function sliderPositions(scores) {
  let [low, high] = [0, 1]
  for (const score of scores) {
    if (score < low && score > -Infinity) low = Math.floor(score)
    if (score > high && score < Infinity) high = Math.ceil(score)
  }
  const rough = (high - low) / SLIDER_STEPS
  const unit = 10 ** Math.floor(Math.log10(rough))
  const step = unit * ([1, 2, 5].find((multiple) => multiple * unit >= rough * 0.999) ?? 10)
  const first = Math.floor(low / step)
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)))
}

/**
 * A confusion matrix is four weighted rows, so the core's own metrics give its ratios.
 * @param {Xgeval} x @param {Confusion} matrix
 * @returns {Cut}
 */
function withRatios(x, matrix) {
  const { truePositives, falsePositives, falseNegatives, trueNegatives } = matrix
  /** @param {string} metric */
  const ratio = (metric, weights = [truePositives, falsePositives, falseNegatives, trueNegatives]) => {
    try {
      return x.score(metric, { predictions: [1, 1, 0, 0], labels: [1, 0, 1, 0], weights })
    } catch (error) {
      if (error instanceof XgevalError && error.code === 'undefined') return null
      throw error
    }
  }
  return {
    ...matrix,
    accuracy: ratio('accuracy'),
    precision: truePositives + falsePositives > 0 ? ratio('precision') : null,
    recall: ratio('recall'),
    f1: ratio('f1'),
    falsePositiveRate: ratio('error', [0, falsePositives, 0, trueNegatives]),
  }
}
