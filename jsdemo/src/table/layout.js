// Finds a file's separator and header from its first rows.
/** @import { Inputs, Layout, Row } from '../types.js' */
import { Problem } from '../problem.js'
import { fold } from './names.js'
import { isMissing, isNumber, isText, skim } from './numbers.js'
import { split } from './rows.js'
import { textOf } from './text.js'

// In order of preference: a file with semicolons may well have a comma in every number.
const DELIMITERS = ['\t', ';', '|', ',', ' ']
const SAMPLE_SIZE = 1 << 16
const LARGEST_SAMPLE = 16 << 20

/**
 * @param {Blob} file @param {Inputs['header']} hasHeader
 * @returns {Promise<Layout>}
 */
export async function layoutOf(file, hasHeader) {
  const { text, more } = await sampleOf(file)
  const declared = /^sep=(.)\n/i.exec(text)
  const delimiter = declared?.[1] ?? findDelimiter(text, more)
  const { rows, problem } = split(text, delimiter, 1, more)
  if (problem) throw problem
  if (declared) rows.shift()

  const header = hasHeader === 'no' ? undefined : findHeader(rows, hasHeader === 'yes')
  const start = header ? rows.indexOf(header) + 1 : rows.findIndex((row) => !isTitle(row))
  const sample = start < 0 ? [] : rows.slice(start)
  if (sample.length === 0) throw new Problem('data', 'The file has no rows of data.')
  const names = header ? namesOf(header, sample, text, delimiter) : sample[0].cells.map((_, i) => `column${i + 1}`)
  return { delimiter, names, headerless: !header, firstLine: sample[0].line, sample }
}

/** @param {Blob} file */
async function sampleOf(file) {
  let text = ''
  let lines = 0
  let more = false
  for await (const piece of textOf(file)) {
    if ((more = text.length >= LARGEST_SAMPLE || (text.length >= SAMPLE_SIZE && lines >= 20))) break
    if (piece.text.includes('\0')) throw new Problem('data', 'This is not a text file in UTF-8. Save it as “CSV UTF-8”.')
    text += piece.text
    lines += piece.text.split('\n').length - 1
  }
  if (text.trim() === '') throw new Problem('data', 'The file is empty.')
  if (/^\s*(\{\s*"|\[\s*[[{])/.test(text)) throw new Problem('data', 'This is JSON. The data must be CSV.')
  if (/^\S+ (qid:\d+ )?\d+:\S+ \d+:/.test(text))
    throw new Problem('data', 'This is a LIBSVM file. The xgeval command reads those; this page reads CSV.')
  return { text, more }
}

/**
 * Picks the separator that cuts the most rows into the same number of cells.
 * @param {string} text @param {boolean} more
 */
function findDelimiter(text, more) {
  const votes = DELIMITERS.map((delimiter) => {
    /** @type {Map<number, number>} */
    const widths = new Map()
    const { rows } = split(text, delimiter, 1, more)
    for (const { cells } of rows) if (cells.length > 1) widths.set(cells.length, (widths.get(cells.length) ?? 0) + 1)
    // Spaces are found in titles, text and padding too, so they win only where nothing else comes close.
    return Math.max(0, ...widths.values()) / (delimiter === ' ' ? 10 : 1)
  })
  const most = Math.max(...votes)
  if (most > 0) return DELIMITERS[votes.indexOf(most)]
  throw new Problem(
    'data',
    'The file has only one column. It needs labels beside predictions or features, separated by commas, semicolons or tabs.',
  )
}

/** @param {Row} row */
const filled = ({ cells }) => cells.filter((cell) => cell.trim() !== '').length

/** @param {Row} row */
const isTitle = (row) => filled(row) === 1 && isText(row.cells[0])

/**
 * @param {Row[]} rows @param {boolean} certain whether the user said that there is a header
 * @returns {Row | undefined}
 */
function findHeader(rows, certain) {
  const body = rows.slice(Math.max(1, rows.length - 20))
  /** @param {number} column */
  const holdsNumbers = (column) => body.filter(({ cells }) => isNumber(cells[column] ?? '')).length * 2 >= Math.max(1, body.length)
  /** @param {Row} row */
  const isData = ({ cells }) => cells.some(isNumber) && !cells.some((cell, column) => isText(cell) && holdsNumbers(column))

  const firstData = rows.findIndex(isData)
  const candidates = rows.slice(0, firstData < 0 ? 100 : firstData).filter((row) => !isTitle(row))
  const wordy = candidates.filter(({ cells }) => !cells.some(isNumber))
  // A title may have as many commas as the header.
  const telling = wordy.find(({ cells }) => cells.some((cell) => /^(label|actual|predict(ion|ed)|y (true|pred))$/.test(fold(cell))))
  const header = telling ?? fullest(wordy.filter(({ cells }) => cells.some(isText))) ?? fullest(candidates)
  const first = header ?? rows[firstData]
  if (certain || !first) return first

  // pandas calls columns without names 0, 1, 2, …
  const numbers = first.cells.filter(isNumber).map(skim)
  const counts = numbers.length > 1 && numbers.every((number, i) => number === i + (header && numbers[0] === 1 ? 1 : 0))
  const named = first.cells.some((cell) => !isMissing(cell) && isText(cell))
  if (header ? named && (numbers.length === 0 || counts) : !counts) return header
  throw new Problem('header', `Line ${first.line} could be a header or a row of data. Say which it is.`)
}

/** @param {Row[]} rows */
const fullest = (rows) => rows.toSorted((a, b) => filled(b) - filled(a)).at(0)

/** @param {Row} header @param {Row[]} sample @param {string} text @param {string} delimiter */
function namesOf({ cells }, sample, text, delimiter) {
  const names = [...cells]
  while (names.length > sample[0].cells.length && names.at(-1)?.trim() === '') names.pop()

  // R leaves its row names out of the header. They are unique, and between commas only their quotes tell them from a decimal comma.
  const oneShort = sample.every((row) => row.cells.length === names.length + 1) && sample.some((row) => row.cells.at(-1)?.trim())
  const unique = new Set(sample.map((row) => row.cells[0])).size === sample.length
  const quoted = text.split('\n', sample[0].line).at(-1)?.startsWith('"')
  return oneShort && unique && (quoted || delimiter !== ',') ? ['', ...names] : names
}
