/** @import { Model, Xgeval } from 'xgeval' */
/** @import { Inputs, Inspection, Job, Layout, Report, Setup, Upload } from '../types.js' */
/** @import { Table } from './read.js' */
import { predictionsCsv } from '../downloads.js'
import { guessSetup } from '../guess.js'
import { messageOf, Problem, quote, sentence } from '../problem.js'
import { layoutOf } from '../table/layout.js'
import { readNumber } from '../table/numbers.js'
import { Dataset } from './dataset.js'
import { readTable } from './read.js'
import { fillReport, parseParams } from './report.js'

/**
 * Remembers the last thing made, so that a change of metric does not read the file again.
 * @template T
 */
class Last {
  /** @type {{ key: string, value: T } | undefined} */
  #kept

  /** @param {unknown[]} inputs @param {() => Promise<T>} make @param {(value: T) => void} [free] */
  async get(inputs, make, free) {
    const key = JSON.stringify(inputs)
    if (this.#kept?.key === key) return this.#kept.value
    if (this.#kept) free?.(this.#kept.value)
    this.#kept = undefined
    return (this.#kept = { key, value: await make() }).value
  }
}

/** The work behind the Evaluate tab. Every request carries all that it needs, so a new session can take over at any time. */
export class Session {
  #x
  /** @type {Last<Model>} */
  #model = new Last()
  /** @type {Last<Layout>} */
  #layout = new Last()
  /** @type {Last<Table>} */
  #table = new Last()
  /** @type {Last<Dataset>} */
  #dataset = new Last()

  /** @param {Xgeval} x */
  constructor(x) {
    this.#x = x
  }

  /**
   * Says what the files hold, and guesses a setup.
   * @param {Inputs} inputs @param {Job<Inspection>} job
   * @returns {Promise<Inspection>}
   */
  async inspect({ data, model, header }, job) {
    await job.progress('Opening')
    const found = { catalog: this.#x.metrics(), model: model && (await this.#loadModel(model, '', false)).info }
    if (!data) return found
    job.show(found)
    const layout = await this.#layoutOf(data, header)
    return { ...found, layout: { ...layout, sample: layout.sample.slice(0, 5) }, setup: guessSetup(layout, found.model) }
  }

  /**
   * @param {Inputs & { setup: Setup }} request @param {Job<Report>} job
   * @returns {Promise<Report>}
   */
  async evaluate(request, job) {
    const { setup } = request
    const params = parseParams(setup.params)
    const { dataset, layout, data } = await this.#open(request, job)
    const { table, classes, model } = dataset
    const info = model?.info
    /** @type {Report} */
    const report = {
      data: data.file.name,
      model: request.model?.file.name,
      task: setup.task,
      rows: table.rows,
      columns: Object.fromEntries(table.roles.map((role) => [role, setup.columns[role].map((column) => layout.names[column])])),
      classes: classes?.names ?? [],
      named: classes?.named ?? false,
      params,
      rounds: info && { default: info.defaultRounds, all: info.rounds, best: (info.bestIteration ?? 0) + 1 }[setup.rounds],
      scores: [],
      pictures: {},
    }
    return fillReport(report, dataset, setup, job)
  }

  /**
   * Returns the model's predictions as a CSV file.
   * @param {Inputs & { setup: Setup }} request @param {Job} job
   */
  async predictions(request, job) {
    const { dataset } = await this.#open(request, job)
    const multiclass = request.setup.task === 'multiclass'
    const { value, error } = await dataset.attempt(() => dataset.predict(multiclass ? 'probabilities' : 'predict', job))
    if (!value) throw new Problem('data', error)
    return predictionsCsv(dataset, value, multiclass, job)
  }

  /** @param {Inputs & { setup: Setup }} request @param {Job} job */
  async #open({ data, model: modelFile, header, setup }, job) {
    if (!data) throw new Problem('data', 'Choose a CSV file.')
    const layout = await this.#layoutOf(data, header)
    const model = modelFile && (await this.#loadModel(modelFile, setup.missing, setup.categories === 'lenient'))
    const reading = [data.id, header, modelFile?.id, setup.task, setup.columns, setup.decimal, setup.categories, setup.missing]
    const table = await this.#table.get(reading, () => readTable(data.file, layout, model, setup, job))
    const dataset = await this.#dataset.get(
      [reading, setup.classes, setup.rounds],
      async () => new Dataset(this.#x, table, layout, model, setup),
    )
    dataset.model = model // the same file may have been loaded anew
    return { dataset, layout, data }
  }

  /** @param {Upload} data @param {Inputs['header']} header */
  #layoutOf({ id, file }, header) {
    return this.#layout.get([id, header], () => layoutOf(file, header))
  }

  /** @param {Upload} upload @param {string} missingText @param {boolean} lenient */
  #loadModel({ id, file }, missingText, lenient) {
    const missing = readNumber(missingText, { point: '.', grouping: true })
    if (missing === undefined) throw new Problem('missing', `${quote(missingText)} is not a number.`)
    const load = async () => {
      try {
        return this.#x.loadModel(await file.arrayBuffer(), {
          missing: Number.isNaN(missing) ? undefined : missing,
          unknownCategories: lenient ? 'missing' : 'error',
        })
      } catch (error) {
        throw new Problem('model', sentence(messageOf(error).replace(/^model: /, '')))
      }
    }
    return this.#model.get([id, missing, lenient], load, (model) => model.free())
  }
}
