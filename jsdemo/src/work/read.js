/** @import { Model } from 'xgeval' */
/** @import { Job, Layout, Role, Row, Setup } from '../types.js' */
/** @import { CellReader } from './columns.js' */
import { plural, Problem, quote } from '../problem.js'
import { featureColumns } from '../table/names.js'
import { styleOf } from '../table/numbers.js'
import { rowsOf } from '../table/rows.js'
import { ROLES, rolesOf, widthOf } from '../tasks.js'
import { categoryReader, Dictionary, filledNumberReader, join, numberReader } from './columns.js'

/** The numbers are kept in memory, and a browser ends a tab that takes much more than a gigabyte. */
const MOST_BYTES = 1 << 30

/** @typedef {Awaited<ReturnType<typeof readTable>>} Table */

/**
 * Reads the columns that the setup names. Labels of classes and query ids are numbered in order of appearance.
 * @param {Blob} file @param {Layout} layout @param {Model | undefined} model @param {Setup} setup @param {Job} job
 */
export async function readTable(file, layout, model, setup, job) {
  const roles = usedRoles(layout, model, setup)
  const features = model
    ? featureColumns(
        model.info,
        layout.names,
        roles.flatMap((role) => setup.columns[role]),
      )
    : []
  const classes = new Dictionary()
  const hasClasses = ['binary', 'multiclass', 'classes'].includes(setup.task)
  /** @param {Role} role */
  const dictionaryOf = (role) => {
    if (role === 'group') return new Dictionary()
    return (role === 'label' && hasClasses) || (role === 'prediction' && setup.task === 'classes') ? classes : undefined
  }
  /** @param {number} feature */
  const hasNames = (feature) => setup.categories !== 'codes' && model?.info.features[feature].categories

  const numeric = [...roles.flatMap((role) => (role === 'group' ? [] : setup.columns[role])), ...features.filter((_, i) => !hasNames(i))]
  const style = styleOf(
    layout.sample.flatMap(({ cells }) => numeric.map((column) => cells[column] ?? '')),
    layout.delimiter,
    setup.decimal,
  )
  const featureReaders = features.map((_, i) => (model && hasNames(i) ? categoryReader(model, i) : numberReader('data', style)))
  const fields = roles.map((role) => ({
    role,
    readers: setup.columns[role].map(() => dictionaryOf(role)?.reader(role) ?? filledNumberReader(role, style)),
    pieces: /** @type {Float64Array[]} */ ([]),
  }))
  const rowBytes = 4 * features.length + 16 * (1 + fields.reduce((count, { readers }) => count + readers.length, 0))

  const batches = []
  const lines = []
  let count = 0
  for await (const { rows, fraction } of rowsOf(file, layout)) {
    if (rows.length === 0) continue
    for (const { role, readers, pieces } of fields) {
      pieces.push(readCells(rows, setup.columns[role], readers, layout.names, new Float64Array(rows.length * readers.length)))
    }
    const values = readCells(rows, features, featureReaders, layout.names, new Float32Array(rows.length * features.length))
    batches.push({ from: count, to: (count += rows.length), features: values })
    lines.push(Float64Array.from(rows.map((row) => row.line)))
    if (count * rowBytes > MOST_BYTES)
      throw new Problem(
        'data',
        `The numbers up to line ${rows[0].line} fill this page’s limit of 1 GiB. The xgeval command reads files of any size.`,
      )
    await job.progress('Reading rows', fraction)
  }

  /** @type {Partial<Record<Role, Float64Array>>} */
  const values = Object.fromEntries(fields.map(({ role, pieces }) => [role, join(pieces)]))
  return { rows: count, lines: join(lines), roles, values, batches, style, classes: hasClasses ? classes.entries : undefined }
}

/** @param {Layout} layout @param {Model | undefined} model @param {Setup} setup */
function usedRoles({ names }, model, { task, columns }) {
  const { needed, optional } = rolesOf(task, model?.info)
  const unset = needed.find((role) => columns[role].length === 0)
  if (unset) {
    // A file that lacks features is likely the wrong file, which is the better thing to say.
    if (model?.info.named) featureColumns(model.info, names, [])
    throw new Problem(
      unset,
      `Choose the column that holds the ${ROLES[unset].toLowerCase()}${unset === 'prediction' ? ', or add a model' : ''}.`,
    )
  }
  if (task === 'multiclass' && !model && columns.prediction.length < 2)
    throw new Problem('prediction', 'Choose a column of probabilities for each class.')
  const both = model ? undefined : columns.prediction.find((column) => columns.label.includes(column))
  if (both !== undefined) throw new Problem('prediction', `${quote(names[both])} is the label already. Choose another column.`)
  const used = [...needed, ...optional.filter((role) => columns[role].length > 0)]
  for (const role of used) {
    const width = widthOf(role, task, model?.info)
    if (width && columns[role].length !== width)
      throw new Problem(role, `Choose ${plural(width, 'column')}, one for each of the model’s outputs.`)
  }
  return used
}

/**
 * @template {Float32Array | Float64Array} Values
 * @param {Row[]} rows @param {number[]} columns @param {CellReader[]} readers @param {string[]} names @param {Values} values
 */
function readCells(rows, columns, readers, names, values) {
  let at = 0
  try {
    for (const { cells, line } of rows) for (let i = 0; i < columns.length; i++, at++) values[at] = readers[i](cells[columns[i]], line)
  } catch (error) {
    if (!(error instanceof Problem)) throw error
    const { line } = rows[Math.floor(at / columns.length)]
    throw new Problem(error.place, `Line ${line}, column ${quote(names[columns[at % columns.length]])}: ${error.message}.`)
  }
  return values
}
