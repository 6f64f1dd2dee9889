/** @import { Xgeval } from 'xgeval' */
/** @import { Job, Report, Score, Setup } from '../types.js' */
/** @import { Dataset } from './dataset.js' */
import { XgevalError } from 'xgeval'
import { Problem, quote } from '../problem.js'
import { hasAlphas, kindOf, TASKS } from '../tasks.js'
import { PICTURES } from './pictures.js'

/**
 * Reads parameters typed as `huber_slope=0.5 quantile_alpha=[0.1, 0.9]`.
 * @param {string} text
 * @returns {Record<string, string>}
 */
export function parseParams(text) {
  const pair = /(\w+)\s*=\s*(\[[^\]]*\]|[^\s,;]+)/g
  const stray = text.replace(pair, '').replace(/[,;]/g, '').trim()
  if (stray) throw new Problem('params', `${quote(stray)} is not of the form name=value.`)
  return Object.fromEntries(Array.from(text.matchAll(pair), ([, name, value]) => [name, value]))
}

/**
 * Fills in a report's scores and pictures, and shows it as it grows.
 * @param {Report} report @param {Dataset} dataset @param {Setup} setup @param {Job<Report>} job
 */
export async function fillReport(report, dataset, setup, job) {
  const { x, model } = dataset
  report.scores = await scoresOf(dataset, setup.metrics, report.params, job)
  job.show(report)

  const severalAlphas = model && hasAlphas(model.info) && model.info.outputs > 1
  const drawing = { column: setup.curveColumn, params: paramsFor(x, ['ndcg'], { ...model?.info.params, ...report.params }) }
  for (const name of severalAlphas ? [] : TASKS[setup.task].pictures) {
    const picture = await dataset.once([name, drawing], async () => {
      const data = await dataset.data(job)
      await job.progress('Drawing')
      return PICTURES[name](x, data, drawing)
    })
    Object.assign(report.pictures, { [name]: picture })
  }

  const scored = report.scores.filter((score) => score.error === undefined).map((score) => score.name)
  if (!model || model.info.trees === 0 || scored.length === 0) return report
  job.show(report)
  const metric = scored.includes(setup.curveMetric) ? setup.curveMetric : scored[0]
  const options = { metrics: [metric], params: paramsFor(x, [metric], report.params), byRound: true }
  report.pictures.learningCurve = await dataset.once([options], async () => {
    const { rounds, metrics } = await dataset.evaluate(options, 'Tracing the learning curve', job, (evaluation) =>
      evaluation.learningCurve(),
    )
    return { metric, steps: rounds, values: metrics[metric] }
  })
  return report
}

/**
 * Scores all metrics in one pass or, if one fails, each by itself, so that the others still have their values.
 * @param {Dataset} dataset @param {string[]} names @param {Record<string, string>} params @param {Job} job
 * @returns {Promise<Score[]>}
 */
async function scoresOf(dataset, names, params, job) {
  const { x } = dataset
  if (names.length === 0) throw new Problem('metrics', 'Choose at least one metric.')
  const known = parametersOf(x, names)
  const unused = Object.keys(params).find((key) => !known.includes(key))
  if (unused)
    throw new Problem(
      'params',
      `None of the chosen metrics takes ${quote(unused)}.${known.length > 0 ? ` They take ${known.join(', ')}.` : ''}`,
    )

  const own = dataset.model?.info.defaultMetric
  /** @param {string[]} some */
  const score = (some) => dataset.score(some, paramsFor(x, some, params), job)
  /** @param {string} name */
  const inputsOf = (name) => ['score', name, paramsFor(x, [name], params)]
  const fresh = names.filter((name) => name !== own && !dataset.hasDone(inputsOf(name)))
  const together = fresh.length > 1 ? (await dataset.attempt(() => score(fresh))).value : undefined

  const scores = []
  for (const name of names) {
    const outcome = await dataset.once(
      inputsOf(name),
      async () => (together && fresh.includes(name) ? together : await score([name]))[name],
    )
    const info = kindOf(x.metrics(), name)
    scores.push({
      name,
      title: name === own ? name : titleOf(x, name),
      description: info?.description ?? '',
      higherIsBetter: info?.higherIsBetter,
      ...outcome,
    })
  }
  const [{ error }] = scores
  if (error !== undefined && scores.length > 1 && scores.every((score) => score.error === error)) throw new Problem('data', error)
  return scores
}

/** @param {Xgeval} x @param {string} name */
function titleOf(x, name) {
  try {
    return x.metric(name).title
  } catch (error) {
    if (error instanceof XgevalError) return name // scoring it gives the reason, or the model supplies its parameters
    throw error
  }
}

/** @param {Xgeval} x @param {string[]} names */
const parametersOf = (x, names) => [...new Set(names.flatMap((name) => kindOf(x.metrics(), name)?.parameters ?? []))]

/** @param {Xgeval} x @param {string[]} names @param {Record<string, string>} params */
function paramsFor(x, names, params) {
  const known = parametersOf(x, names)
  return Object.fromEntries(Object.entries(params).filter(([key]) => known.includes(key)))
}
