import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gzipSync } from 'node:zlib'
import { readNumber } from '../src/table/numbers.js'
import { evaluate, refused, valuesOf } from './session.js'

// Its errors are 1/4, 1/2, 1/8 and 1/8, so every sum is exact.
const CLEAN = 'label,prediction\n0,0.25\n1,0.5\n1,0.875\n0,0.125\n'
const MAE = { metrics: ['mae'] }
const lines = CLEAN.trim().split('\n')
const eachLine = (change) => lines.map(change).join('\n')
const european = (text) => text.replaceAll(',', ';').replaceAll('.', ',')
const relabelled = (no, yes) => CLEAN.replace(/^0/gm, no).replace(/^1/gm, yes)

const SAME = {
  clean: CLEAN,
  'a byte-order mark': `\ufeff${CLEAN}`,
  'a byte-order mark before a quote': `\ufeff${CLEAN.replace('label', '"label"')}`,
  'UTF-16': Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
  'UTF-16, big-endian': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
  gzip: gzipSync(CLEAN),
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  CR: CLEAN.replaceAll('\n', '\r'),
  'mixed line ends': CLEAN.replace('\n', '\r\n'),
  'no last line end': CLEAN.trim(),
  'semicolons and decimal commas': european(CLEAN),
  'semicolons, decimal commas and no header': european(lines.slice(1).join('\n')),
  'quoted decimal commas': CLEAN.replace(/0\.(\d+)/g, '"0,$1"'),
  'a declared separator': `sep=;\n${european(CLEAN)}`,
  bars: CLEAN.replaceAll(',', '|'),
  spaces: CLEAN.replaceAll(',', ' '),
  'quotes everywhere': CLEAN.replace(/[^,\n]+/g, '"$&"'),
  'padding and capitals': CLEAN.toUpperCase().replaceAll(',', ' , '),
  'other names in another order': eachLine((line) => line.split(',').reverse().join()).replace('prediction,label', 'y_pred,y_true'),
  'a pandas index': eachLine((line, i) => `${i ? i - 1 : ''},${line}`),
  'R’s row names': eachLine((line, i) => (i ? `"${i}",${line}` : line)),
  'a title and empty rows': `Results\n\n${CLEAN.replace('\n1', '\n\n,\n1')}\n\n`,
  'a title from a spreadsheet': `Results for March,\n,\n${CLEAN}`,
  'a title with a comma': `Results, March\n${CLEAN}`,
  'NumPy’s header': `# ${CLEAN}`,
  'no header': lines.slice(1).join('\n'),
  'a comma after every row': eachLine((line, i) => (i ? `${line},` : line)),
  'notes with line breaks and NA': eachLine((line, i) => `${line},${['note', '"a, ""b""\nc"', 'NA', '', 'x;y'][i]}`),
  percentages: 'label,prediction\n0,25%\n1,50 %\n1,87.5%\n0,12.5%',
  'True and False': relabelled('False', 'TRUE'),
  'labels as floats': relabelled('0.0', '1.0'),
  'no and yes': relabelled('No', 'Yes'),
  '−1 and 1': relabelled('-1', '1'),
  'a heading that names the class': relabelled('spam', 'ham').replace('prediction', 'p_ham'),
  'two columns of probabilities': 'label,p1,p0\n0,0.25,0.75\n1,0.5,0.5\n1,0.875,0.125\n0,0.125,0.875',
  'pandas’ unnamed probabilities': 'label,0,1\n0,0.75,0.25\n1,0.5,0.5\n1,0.125,0.875\n0,0.875,0.125',
  'a predicted class beside its probability': eachLine((line, i) => (i ? `${line},1` : 'label,probability,prediction')),
  'body weight among the measurements': eachLine((line, i) => (i ? `${line},${60 + i},170` : `${line},weight,height`)),
}

for (const [name, content] of Object.entries(SAME)) {
  test(`a file with ${name} gives the clean result`, async () => {
    const report = await evaluate(content, MAE)
    assert.deepEqual([report.task, report.rows, valuesOf(report)], ['binary', 4, { mae: 0.25 }])
  })
}

const REFUSED = [
  ['', 'data', /empty/],
  ['label,prediction\n', 'data', /no rows/],
  ['label\n1\n0\n', 'data', /only one column/],
  ['PK\x03\x04rest', 'data', /workbook/],
  ['PAR1rest', 'data', /Parquet/],
  ['[{"label": 1, "prediction": 0.5}]', 'data', /JSON/],
  ['1 0:1.5 3:2\n0 1:1 2:2\n', 'data', /LIBSVM/],
  [Buffer.from(CLEAN, 'utf16le'), 'data', /not a text file in UTF-8/],
  [gzipSync(CLEAN).subarray(0, 30), 'data', /gzip data is damaged/],
  [CLEAN.replace('0.5', ''), 'prediction', /^Line 3, column “prediction”: the cell is empty/],
  [CLEAN.replace('0.5', 'NA'), 'prediction', /^Line 3, column “prediction”: “NA” is a missing value/],
  [CLEAN.replace('0.25', 'O.25'), 'prediction', /^Line 2, column “prediction”: “O.25” is not a number/],
  [CLEAN.replace('0.5', '0x10'), 'prediction', /“0x10” is not a number/],
  [CLEAN.replace('1,0.5', ',0.5'), 'label', /^Line 3, column “label”: the cell is empty/],
  [CLEAN.replace('1,0.5', 'l,0.5'), 'label', /^Line 3: with “l” the labels have 3 values/],
  [CLEAN.replace('1,0.5', '1'), 'data', /^Line 3 has 1 cell, but the header has 2/],
  [CLEAN.replace('0,0.25', '0'), 'data', /^Line 2 has 1 cell/],
  [CLEAN.replaceAll('.', ','), 'data', /^Line 2 has 3 cells.*decimal/],
  [CLEAN.replace('0.5', '"0.5'), 'data', /^Line 3: a quote is opened and never closed/],
  [CLEAN + CLEAN, 'prediction', /^Line 6.*“prediction” is not a number/],
  ['id,label,prediction\na,1.5,2\nb,2,3\nTotal,3.5,5\n', 'data', /^Line 4 starts with “Total”/],
  ['label,prediction,note\n1,0.5,"two\nlines"\n\n0,,\n', 'prediction', /^Line 5/],
  ['label;prediction\n1,234;1,250\n2,500;2,400\n', 'decimal', /^Line 2, column “label”: “1,234” is ambiguous/],
  ['0,1\n1,0.5\n0,0.25\n', 'header', /^Line 1 could be a header or a row of data/],
  ['1,O.5\n1,0.5\n0,0.25\n', 'header', /^Line 1 could be/],
  ['a,b,c\n1,2,3\n4,5,7\n', 'label', /Choose the column/],
  ['label,Label,prediction\n1,0,0.5\n0,1,0.2\n', 'label', /Choose the column/],
  [CLEAN.replace('prediction', 'prob_0'), 'classes', /positive class/],
  ['actual,predicted\n$5,$6\n$7,$8\n', 'label', /“\$5” is not a number/],
  [relabelled('cat', 'dog'), 'classes', /positive class/],
  [relabelled('2', '1'), 'classes', /positive class/],
]

for (const [content, place, message] of REFUSED) {
  test(`refuses with ${message}`, () => refused(evaluate(content, MAE), place, message))
}

test('the user settles what is ambiguous', async () => {
  const mae = async (content, options) => valuesOf(await evaluate(content, { ...MAE, ...options })).mae
  assert.equal(await mae('label;prediction\n1,250;1,500\n', { decimal: ',' }), 0.25)
  assert.equal(await mae('label;prediction\n1,250;1,500\n', { decimal: '.' }), 250)
  assert.equal(await mae('0,1\n1,0.5\n', { header: 'no' }), 0.75)
  assert.equal(await mae('0,1\n1,0.5\n', { header: 'yes', columns: { label: [0], prediction: [1] } }), 0.5)
  assert.equal(await mae(relabelled('cat', 'dog'), { classes: ['cat', 'dog'] }), 0.25)
  assert.equal(await mae(relabelled('cat', 'dog'), { classes: ['dog', 'cat'] }), 0.75)
})

test('rows and lines are counted across the pieces of a long file', async () => {
  const rows = 30_000
  const long = `label,prediction,note\r\n${'1,0.75,"é\r\né"\r\n0,0.25,\r\n\r\n'.repeat(rows / 2)}`
  const report = await evaluate(long, MAE)
  assert.deepEqual([report.rows, valuesOf(report)], [rows, { mae: 0.25 }])
  const { logloss, error } = valuesOf(await evaluate(`${long}1,2.3,\r\n`, { metrics: ['logloss', 'error'] }))
  assert.match(logloss, /^Line 60002: prediction 2.3 .*margin/)
  assert.equal(error, 0)
})

test('a quote that is left open in a large file is refused', () =>
  refused(
    evaluate(`${CLEAN}${'1,0.5\n'.repeat(50_000)}1,"0.5\n${'1,0.5\n'.repeat(6e6)}`),
    'data',
    /^Line 50006: the row is longer than 16 MiB/,
  ))

test('numbers are read in every usual spelling', () => {
  const spellings = {
    '1,234.5': 1234.5,
    '1.234,5': 1234.5,
    '1 234,5': 1234.5,
    "1'234": 1234,
    '−.5': -0.5,
    '+5.': 5,
    '1,5E-3': 0.0015,
    '0.7%': 0.007,
    '-Inf': -Infinity,
    '#N/A': NaN,
    '<NA>': NaN,
  }
  for (const [text, value] of Object.entries(spellings)) assert.equal(readNumber(text, { point: '.', grouping: true }), value, text)
  for (const text of ['.', '1.2.3', '1 2', '1e', '1_000', '$5', '12,34,567', '--1'])
    assert.equal(readNumber(text, { point: '.', grouping: true }), undefined, text)
})

test('a plain number is the nearest float64, with either mark', () => {
  for (let i = 1; i < 5000; i++) {
    const text = (Math.sin(i) * 10 ** (i % 9)).toFixed(i % 19)
    assert.equal(readNumber(text, { point: '.', grouping: false }), Number(text))
    assert.equal(readNumber(text.replace('.', ','), { point: ',', grouping: false }), Number(text))
  }
})
