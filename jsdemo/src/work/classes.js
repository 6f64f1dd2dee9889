// Gives codes to the labels of classes. Their order is taken from the user or from evidence, never assumed.
/** @import { Setup } from '../types.js' */
/** @import { Style } from '../table/numbers.js' */
/** @import { Dictionary } from './columns.js' */
import { plural, Problem, quote, quoteSome } from '../problem.js'
import { fold } from '../table/names.js'
import { isText, readNumber } from '../table/numbers.js'

const MOST_PREDICTED_CLASSES = 100
const OPPOSITES = [
  ['no', 'yes'],
  ['n', 'y'],
  ['f', 't'],
  ['negative', 'positive'],
  ['neg', 'pos'],
  ['-1', '1'],
]
const alphabetical = new Intl.Collator('en', { numeric: true }).compare

/**
 * Returns the class names in code order, and the code of each entry.
 * @param {Dictionary['entries']} entries the distinct labels
 * @param {Style} style @param {Setup} setup
 * @param {string[]} headings of the columns of predictions
 * @param {number} count of classes
 * @returns {{ names: string[], codes: number[], named: boolean }}
 */
export function codeClasses(entries, style, setup, headings, count) {
  // 1, 1.0 and True are one class.
  const keys = entries.map(({ name }) => String(readNumber(name, style) ?? name))
  const found = [...new Set(keys)]
  /** @param {string[]} names @param {boolean} named */
  const coded = (names, named) => ({ names, named, codes: keys.map((key) => names.indexOf(key)) })

  if (setup.task === 'classes') {
    if (found.length > MOST_PREDICTED_CLASSES)
      throw new Problem(
        'label',
        `Labels and predictions hold ${plural(found.length, 'value')}, too many for classes. Is this a regression?`,
      )
    return coded(found.length > 1 ? found.toSorted(alphabetical) : [...found, '(other)'], false)
  }

  const binary = setup.task === 'binary'
  if (setup.classes.length === count && found.every((key) => setup.classes.includes(key))) return coded(setup.classes, true)
  const headed = binary ? undefined : namesInHeadings(found, headings)
  if (headed)
    return coded(
      headed,
      headed.some((name, code) => name !== String(code)),
    )

  /** @param {string} key */
  const isCode = (key) => !isText(key) && Number(key) >= 0 && Number(key) <= count - 1 && (binary || Number.isInteger(Number(key)))
  // A column such as prob_0 may hold the probability of class 0, or be the first of several models.
  const inverted = binary && found.length === 2 && /^(p|prob|proba|probability)( of| class)? ?0$/.test(fold(headings[0] ?? ''))
  if (found.every(isCode) && !inverted)
    return { names: Array.from({ length: count }, (_, code) => String(code)), codes: keys.map(Number), named: false }

  if (found.length > count) {
    const strays = entries.filter((_, i) => !isCode(keys[i]))
    const { line, name } = strays.reduce((rarest, entry) => (entry.count < rarest.count ? entry : rarest))
    throw new Problem(
      'label',
      `Line ${line}: with ${quote(name)} the labels have ${plural(found.length, 'value')}, but there are ${count} classes. They are ${quoteSome(found)}. Correct the label, or choose another column or task.`,
    )
  }
  const evident = binary && !inverted && evidentPair(found, headings[0] ?? '')
  if (evident) return coded(evident, true)
  const question = binary
    ? 'Which label is the positive class, the one that a high prediction stands for?'
    : 'The labels are not codes from 0, so put the classes in the order of their probabilities.'
  throw new Problem('classes', question, [
    ...found.toSorted(alphabetical),
    ...Array.from({ length: count - found.length }, (_, i) => `(absent ${i + 1})`),
  ])
}

/**
 * Reads class names off headings such as p_cat, p_dog and p_fox, if they cover the labels.
 * @param {string[]} found @param {string[]} headings
 */
function namesInHeadings(found, headings) {
  const folded = headings.map(fold)
  const keys = new Map(found.map((key) => [fold(key), key]))
  for (let prefix = 0; folded.length > 0 && prefix < folded[0].length; prefix++) {
    if (!folded.every((heading) => heading.startsWith(folded[0].slice(0, prefix)))) break
    const names = folded.map((heading) => heading.slice(prefix)).map((rest) => keys.get(rest) ?? rest)
    if (new Set(names).size === names.length && found.every((key) => names.includes(key))) return names
  }
}

/**
 * Returns the negative and the positive class, if the prediction's heading names one or they are well-known opposites.
 * @param {string[]} found @param {string} heading
 */
function evidentPair(found, heading) {
  const subject = /^(?:p|prob|proba|probability|pred|score)(?: of| class)? (.+)$/.exec(fold(heading))?.[1]
  const positive = found.find((key) => fold(key) === subject)
  if (positive !== undefined && found.length === 2) return [...found.filter((key) => key !== positive), positive]
  return OPPOSITES.find((pair) => found.every((key) => pair.includes(fold(key))))?.map(
    (word) => found.find((key) => fold(key) === word) ?? word,
  )
}
