import { Problem } from '../problem.js'

const SIGNATURES = [
  ['PAR1', 'This is a Parquet file. The xgeval command reads those; for this page, save it as CSV.'],
  ['PK\x03\x04', 'This is a workbook or a zip archive. Save the sheet as CSV.'],
  ['\xd0\xcf\x11\xe0', 'This is an Excel workbook. Save the sheet as CSV.'],
]

/** @param {Blob} file @param {number} length */
export async function startOf(file, length) {
  return String.fromCharCode(...new Uint8Array(await file.slice(0, length).arrayBuffer()))
}

/**
 * Yields a file's text in pieces, with line feeds for line ends, and the share of the file that was read.
 * @param {Blob} file
 */
export async function* textOf(file) {
  const start = await startOf(file, 4).catch(() => '') // reading on fails too, and says why
  const foreign = SIGNATURES.find(([signature]) => signature === start)
  if (foreign) throw new Problem('data', foreign[1])

  let bytesRead = 0
  let stream = file.stream().pipeThrough(
    new TransformStream({
      transform(bytes, out) {
        // Small pieces keep the rows that are alive at one time within the young heap.
        for (let at = 0; at < bytes.length; at += 1 << 16) out.enqueue(bytes.subarray(at, at + (1 << 16)))
        bytesRead += bytes.length
      },
    }),
  )
  const gzipped = start.startsWith('\x1f\x8b')
  if (gzipped) stream = stream.pipeThrough(new DecompressionStream('gzip'))
  const encoding = start.startsWith('\xff\xfe') ? 'utf-16le' : start.startsWith('\xfe\xff') ? 'utf-16be' : 'utf-8'
  const reader = stream.pipeThrough(new TextDecoderStream(encoding)).getReader()
  const unreadable = () => {
    const cause = gzipped ? 'Its gzip data is damaged or cut off.' : 'If it was changed or moved, choose it again.'
    throw new Problem('data', `The file could not be read. ${cause}`)
  }

  try {
    for (let afterReturn = false; ;) {
      const { value } = await reader.read().catch(unreadable)
      if (value === undefined) return
      const text = afterReturn && value.startsWith('\n') ? value.slice(1) : value
      afterReturn = value.endsWith('\r')
      yield { text: text.replace(/\r\n?/g, '\n'), fraction: bytesRead / file.size }
    }
  } finally {
    reader.cancel().catch(() => {}) // a failed stream has been reported above
  }
}
