/** @import { ModelInfo } from 'xgeval' */
import { plural, Problem, quote, quoteSome } from '../problem.js'

/**
 * Evens out what people and tools change in a name: letter case, padding and the mark between words.
 * @param {string} name
 */
export const fold = (name) =>
  name
    .replace(/^# /, '')
    .toLowerCase()
    .replace(/[\s_.\u200b]+/g, ' ')
    .trim()

/** @param {string} name */
export const isIndex = (name) => /^(|\.\.\.1|Unnamed: \d+|__index_level_\d+__)$/.test(name.trim())

/**
 * Returns for each of the model's features the columns that bear its name: exactly if any do, or else loosely.
 * @param {ModelInfo} model @param {string[]} names
 */
export function featureMatches(model, names) {
  const wanted = new Set(model.features.map(({ name }) => name))
  /** @type {Map<string, number[]>[]} */
  const [exact, loose] = [new Map(), new Map()]
  for (const [column, name] of names.entries()) {
    // If a model has the features x and X, the column x must not stand in for a missing X.
    const [map, key] = wanted.has(name) ? [exact, name] : [loose, fold(name)]
    map.set(key, [...(map.get(key) ?? []), column])
  }
  return model.features.map(({ name }) => exact.get(name) ?? loose.get(fold(name)) ?? [])
}

/**
 * Returns the column of each of the model's features.
 * @param {ModelInfo} model @param {string[]} names @param {number[]} claimed the columns that have another role
 */
export function featureColumns(model, names, claimed) {
  const matches = featureMatches(model, names)
  if (!model.named && matches.every((found) => found.length === 0)) return byPosition(model, names, claimed)

  const absent = model.features.filter((_, i) => matches[i].length === 0).map(({ name }) => name)
  if (absent.length > 0) {
    const hint = names.some((name) => name.includes('\ufffd')) ? ' The file is not UTF-8; save it again as that.' : ''
    throw new Problem(
      'model',
      `The data lacks ${absent.length} of the model’s ${plural(matches.length, 'feature')}: ${quoteSome(absent)}.${hint}`,
    )
  }
  const twice = matches.find((found) => found.length > 1)
  if (twice)
    throw new Problem('data', `Columns ${twice[0] + 1} and ${twice[1] + 1} both fit the feature ${quote(names[twice[0]])}. Rename one.`)
  return matches.flat()
}

/** @param {ModelInfo} model @param {string[]} names @param {number[]} claimed */
function byPosition({ features }, names, claimed) {
  const free = [...names.keys()].filter((column) => !claimed.includes(column) && !isIndex(names[column]) && fold(names[column]) !== 'label')
  if (free.length === features.length) return free
  throw new Problem(
    'model',
    `The model has ${plural(features.length, 'feature')} without names, so they go by position, but the data has ${plural(free.length, 'other column')}: ${quoteSome(free.map((column) => names[column]))}.`,
  )
}
