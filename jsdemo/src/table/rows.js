/** @import { Layout, Row } from '../types.js' */
import Papa from 'papaparse'
import { plural, Problem, quote } from '../problem.js'
import { textOf } from './text.js'

const LONGEST_ROW = 16 << 20
const SUMMARY = /^(grand )?(totals?|sum|average|mean)\b:?$/i

/**
 * Splits text into rows, and leaves out those that are empty.
 * @param {string} text @param {string} delimiter @param {number} line of the text's start
 * @param {boolean} more whether more text follows, so that the last row may be incomplete
 */
export function split(text, delimiter, line, more) {
  /** @type {Papa.ParseResult<string[]>} */
  const { data, errors, meta } = new Papa.Parser({ delimiter, newline: '\n' }).parse(text, 0, more)
  const quoted = text.includes('"')
  /** @type {Row[]} */
  const rows = []
  let problem
  for (const [index, cells] of data.entries()) {
    if (index === errors[0]?.row) problem = badQuote(line, errors[0].code)
    if (cells.some((cell) => cell.trim() !== '')) rows.push({ line, cells })
    line++
    if (quoted) for (const cell of cells) if (cell.includes('\n')) line += cell.split('\n').length - 1
  }
  return { rows, line, rest: text.slice(meta.cursor), problem }
}

/** @param {number} line @param {string} code */
function badQuote(line, code) {
  const cause = code === 'MissingQuotes' ? 'a quote is opened and never closed' : 'a quoted cell has a quote inside that is not doubled'
  return new Problem('data', `Line ${line}: ${cause}.`)
}

/**
 * Yields the rows of data in batches. Each row has a cell for every column.
 * @param {Blob} file @param {Layout} layout
 */
export async function* rowsOf(file, layout) {
  let rest = ''
  let line = 1
  /** @type {Row | undefined} */
  let last

  /** @param {string} text @param {boolean} more */
  function take(text, more) {
    const part = split(rest + text, layout.delimiter, line, more)
    if (part.problem) throw part.problem
    ;({ rest, line } = part)
    if (rest.length > LONGEST_ROW) throw new Problem('data', `Line ${line}: the row is longer than 16 MiB. Is a quote left open?`)
    const rows = part.rows.filter((row) => row.line >= layout.firstLine)
    for (const row of rows) checkWidth(row, layout)
    last = rows.at(-1) ?? last
    return rows
  }

  let waiting = ''
  for await (const { text, fraction } of textOf(file)) {
    waiting += text
    // An unfinished row is parsed again with what follows, so a long one waits for as much again.
    if (waiting.length < rest.length) continue
    yield { rows: take(waiting, true), fraction }
    waiting = ''
  }
  yield { rows: take(waiting, false), fraction: 1 }

  const first = last?.cells[0].trim() ?? ''
  const usual = layout.sample.some((row) => row.line !== last?.line && row.cells[0].trim() === first)
  if (last && SUMMARY.test(first) && !usual) {
    throw new Problem('data', `Line ${last.line} starts with ${quote(first)}, so it looks like a summary and not like data. Remove it.`)
  }
}

/** @param {Row} row @param {Layout} layout */
function checkWidth({ line, cells }, { names, delimiter, headerless }) {
  if (cells.length === names.length) return
  const tooMany = cells.length > names.length
  if (tooMany && cells.slice(names.length).every((cell) => cell.trim() === '')) return
  const hint = tooMany && delimiter === ',' ? ' A cell with a comma in it, even a decimal one, needs quotes.' : ''
  throw new Problem(
    'data',
    `Line ${line} has ${plural(cells.length, 'cell')}, but the ${headerless ? 'first row' : 'header'} has ${names.length}.${hint}`,
  )
}
