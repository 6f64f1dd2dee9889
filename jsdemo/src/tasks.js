/** @import { ModelInfo } from 'xgeval' */
/** @import { PictureData, Role, TaskName } from './types.js' */

/**
 * @typedef {object} Task
 * @property {string} title
 * @property {string} prediction what a column of predictions holds
 * @property {Role[]} truth the columns that predictions are scored against
 * @property {string[]} metrics chosen at first
 * @property {string[]} others offered beside them
 * @property {Exclude<keyof PictureData, 'learningCurve'>[]} pictures
 */

/** @type {Record<TaskName, Task>} */
export const TASKS = {
  regression: {
    title: 'Regression',
    prediction: 'The predicted value.',
    truth: ['label'],
    metrics: ['rmse', 'mae', 'r2'],
    others: ['mse', 'mape', 'rmsle', 'mphe', 'poisson-nloglik', 'gamma-deviance', 'tweedie-nloglik@1.5'],
    pictures: ['density', 'residuals'],
  },
  binary: {
    title: 'Two classes',
    prediction: 'The probability or score of the positive class.',
    truth: ['label'],
    metrics: ['logloss', 'auc', 'aucpr', 'error'],
    others: ['brier', 'average-precision', 'accuracy', 'precision', 'recall', 'f1'],
    pictures: ['thresholds', 'roc', 'precisionRecall', 'calibration'],
  },
  multiclass: {
    title: 'Several classes, with probabilities',
    prediction: 'One column of probabilities for each class.',
    truth: ['label'],
    metrics: ['mlogloss', 'merror', 'auc', 'f1'],
    others: ['accuracy', 'precision', 'recall', 'aucpr', 'auc-macro'],
    pictures: ['classConfusion', 'calibration', 'roc', 'precisionRecall'],
  },
  classes: {
    title: 'Predicted classes, no probabilities',
    prediction: 'The predicted class. Precision, recall and f1 are averaged over the classes.',
    truth: ['label'],
    metrics: ['accuracy', 'precision', 'recall', 'f1'],
    others: ['merror'],
    pictures: ['classConfusion'],
  },
  ranking: {
    title: 'Ranking',
    prediction: 'A score; higher comes first.',
    truth: ['label', 'group'],
    metrics: ['ndcg@10', 'ndcg@5'],
    others: ['ndcg@1', 'ndcg', 'map', 'map@10', 'pre@5', 'pre@10', 'auc'],
    pictures: ['cutoffs'],
  },
  survival: {
    title: 'Survival times (AFT)',
    prediction: 'The logarithm of the predicted time, which is XGBoost’s margin.',
    truth: ['lower', 'upper'],
    metrics: ['aft-nloglik', 'interval-regression-accuracy'],
    others: [],
    pictures: [],
  },
  hazard: {
    title: 'Hazard ratios (Cox)',
    prediction: 'The hazard ratio. A negative label is a censored time.',
    truth: ['label'],
    metrics: ['cox-nloglik'],
    others: [],
    pictures: [],
  },
}

/** @type {Record<Role, string>} */
export const ROLES = {
  label: 'Label',
  prediction: 'Prediction',
  lower: 'Lower bound',
  upper: 'Upper bound',
  group: 'Query id',
  weight: 'Weight',
  baseMargin: 'Base margin',
}

/**
 * Returns the roles that a task needs a column for, and those that it may have one for.
 * @param {TaskName} task @param {ModelInfo | undefined} model
 * @returns {{ needed: Role[], optional: Role[] }}
 */
export function rolesOf(task, model) {
  return {
    needed: model ? TASKS[task].truth : [...TASKS[task].truth, 'prediction'],
    optional: model ? ['weight', 'baseMargin'] : ['weight'],
  }
}

/** @param {ModelInfo} model @returns {TaskName} */
export const taskOf = (model) => (model.objective === 'survival:cox' ? 'hazard' : model.task)

/**
 * Whether the model's outputs for a row are quantiles or expectiles of one label.
 * @param {ModelInfo} model
 */
export const hasAlphas = (model) => /quantile|expectile/.test(model.objective)

/**
 * Returns the metrics to start with: the model's own, and then the task's.
 * @param {TaskName} task @param {ModelInfo | undefined} model
 */
export function firstMetrics(task, model) {
  if (!model) return TASKS[task].metrics
  if (hasAlphas(model) && model.outputs > 1) return [model.defaultMetric]
  return [...new Set([model.defaultMetric, ...TASKS[task].metrics])]
}

/**
 * Returns how many labels a row has.
 * @param {ModelInfo | undefined} model
 */
export const targetsOf = (model) => (model && model.task !== 'multiclass' && !hasAlphas(model) ? model.outputs : 1)

/**
 * Returns how many columns a role takes, or undefined if the user decides.
 * @param {Role} role @param {TaskName} task @param {ModelInfo | undefined} model
 */
export function widthOf(role, task, model) {
  if (role === 'prediction' && task === 'multiclass') return undefined
  if (role === 'baseMargin') return model?.outputs
  return role === 'label' ? targetsOf(model) : 1
}

/**
 * Finds the kind of a metric whose name may have an argument, as `ndcg@10-` has.
 * @param {import('xgeval').MetricInfo[]} catalog @param {string} name
 */
export const kindOf = (catalog, name) => catalog.find((info) => info.name === name.toLowerCase().replace(/@.*|-$/, ''))
