/** @import { EvaluateOptions, Evaluation, Model, Xgeval } from 'xgeval' */
/** @import { Data, Job, Layout, Outcome, Setup } from '../types.js' */
/** @import { Table } from './read.js' */
import { XgevalError } from 'xgeval'
import { sentence } from '../problem.js'
import { codeClasses } from './classes.js'

/** A table in the form that the core takes, with the model that predicts it, if there is one. */
export class Dataset {
  /** @type {Map<string, Outcome<unknown>>} */
  #outcomes = new Map()

  /** @param {Xgeval} x @param {Table} table @param {Layout} layout @param {Model | undefined} model @param {Setup} setup */
  constructor(x, table, layout, model, setup) {
    this.x = x
    this.table = table
    this.model = model
    this.iterations = setup.rounds === 'default' ? undefined : setup.rounds

    const { label, prediction, weight, group, lower, upper, baseMargin } = table.values
    const headings = model ? [] : setup.columns.prediction.map((column) => layout.names[column])
    const count = setup.task === 'binary' ? 2 : (model?.info.outputs ?? headings.length)
    const classes = table.classes && codeClasses(table.classes, table.style, setup, headings, count)
    this.classes = classes
    const labels = classes ? label?.map((entry) => classes.codes[entry]) : label

    // As in the xgeval command: a model is judged in float32, like its training log, and predictions in float64.
    /** @param {Float64Array | undefined} values */
    const narrow = (values) => (model && values ? new Float32Array(values) : values)
    this.truth = { labels: narrow(labels), weights: narrow(weight), labelLower: narrow(lower), labelUpper: narrow(upper), queries: group }
    this.targets = label ? label.length / table.rows : 1
    this.baseMargin = narrow(baseMargin)
    /** @type {Float32Array | Float64Array | undefined} */
    this.given = classes && prediction && setup.task === 'classes' ? oneHot(prediction, classes.codes, classes.names.length) : prediction
  }

  /**
   * Returns the rows with the values that metrics receive.
   * @param {Job} job
   * @returns {Promise<Data>}
   */
  async data(job) {
    this.given ??= await this.predict('metricInput', job)
    return { ...this.truth, targets: this.targets, predictions: this.given }
  }

  /** @param {'metricInput' | 'predict' | 'probabilities'} answer @param {Job} job */
  async predict(answer, job) {
    let all
    for (const { from, to, features } of this.table.batches) {
      const options = { iterations: this.iterations, baseMargin: this.#slice(this.baseMargin, from, to) }
      const part = inBatch(from, () => /** @type {Model} */ (this.model)[answer](features, options))
      const width = part.length / (to - from)
      all ??= new Float32Array(this.table.rows * width)
      all.set(part, from * width)
      await job.progress('Predicting', to / this.table.rows)
    }
    return all ?? new Float32Array()
  }

  /** @param {string[]} metrics @param {Record<string, string>} params @param {Job} job */
  async score(metrics, params, job) {
    if (this.model) return this.evaluate({ metrics, params }, 'Scoring', job, (evaluation) => evaluation.results())
    await job.progress('Scoring')
    return this.x.score(metrics, await this.data(job), { params })
  }

  /**
   * @template T
   * @param {EvaluateOptions & { byRound?: boolean }} options @param {string} stage @param {Job} job @param {(evaluation: Evaluation) => T} read
   */
  async evaluate(options, stage, job, read) {
    const model = /** @type {Model} */ (this.model)
    // Left unnamed, the model's own metric also takes the cut-off that it had in training.
    const metrics = String(options.metrics) === model.info.defaultMetric ? undefined : options.metrics
    const evaluation = model.evaluation({ ...options, metrics, iterations: this.iterations })
    try {
      for (const { from, to, features } of this.table.batches) {
        const truth = Object.entries({ ...this.truth, baseMargin: this.baseMargin }).map(([name, values]) => [
          name,
          this.#slice(values, from, to),
        ])
        evaluation.add({ ...Object.fromEntries(truth), targets: this.targets, features })
        await job.progress(stage, to / this.table.rows)
      }
      await job.progress(stage)
      return read(evaluation)
    } finally {
      evaluation.free()
    }
  }

  /** @param {unknown[]} inputs */
  hasDone(inputs) {
    return this.#outcomes.has(JSON.stringify(inputs))
  }

  /**
   * Does some work once, so that a change of one setting repeats only what depends on it.
   * @template T
   * @param {unknown[]} inputs all that the work depends on, besides this data @param {() => T | Promise<T>} work
   */
  async once(inputs, work) {
    const key = JSON.stringify(inputs)
    if (!this.#outcomes.has(key)) this.#outcomes.set(key, await this.attempt(work))
    return /** @type {Outcome<T>} */ (this.#outcomes.get(key))
  }

  /**
   * Turns the core's refusal of some work into words, with the file's line in place of the row.
   * @template T
   * @param {() => T | Promise<T>} work
   * @returns {Promise<Outcome<T>>}
   */
  async attempt(work) {
    try {
      return { value: await work() }
    } catch (error) {
      if (!(error instanceof XgevalError)) throw error
      if (error.row === undefined) return { error: sentence(error.message.replace(/^[\w@.-]+: /, '')) }
      const cause = error.message.replace(/^([\w@.-]+: )?row \d+(, column \d+)?: /, '')
      return { error: sentence(`Line ${this.table.lines[error.row]}: ${cause}`) }
    }
  }

  /** @param {Float32Array | Float64Array | undefined} values @param {number} from @param {number} to */
  #slice(values, from, to) {
    const width = (values?.length ?? 0) / this.table.rows
    return values?.subarray(from * width, to * width)
  }
}

/**
 * Numbers an error's row from the start of the table.
 * @template T
 * @param {number} from @param {() => T} work
 */
function inBatch(from, work) {
  try {
    return work()
  } catch (error) {
    if (!(error instanceof XgevalError) || error.row === undefined) throw error
    throw new XgevalError(error.code, error.message, { row: from + error.row })
  }
}

/** @param {Float64Array} entries @param {number[]} codes @param {number} classes */
function oneHot(entries, codes, classes) {
  const scores = new Float32Array(entries.length * classes)
  entries.forEach((entry, row) => (scores[row * classes + codes[entry]] = 1))
  return scores
}
