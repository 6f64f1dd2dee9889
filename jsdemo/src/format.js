const DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 5, minimumSignificantDigits: 5 })
const AMOUNT = new Intl.NumberFormat('en', { maximumFractionDigits: 1, maximumSignificantDigits: 3, roundingPriority: 'morePrecision' })
const PERCENT = new Intl.NumberFormat('en', { style: 'percent', minimumFractionDigits: 1, maximumFractionDigits: 1 })

/**
 * A metric's value, in five digits.
 * @param {number} value
 */
export function figure(value) {
  const size = Math.abs(value)
  if (size === 0) return '0'
  return (size < 1e-4 || size >= 1e7 ? value.toExponential(4) : DIGITS.format(value)).replace('-', '−')
}

/**
 * A count of rows, a sum of their weights, or the like.
 * @param {number} value
 */
export const amount = (value) => AMOUNT.format(value)

/** @param {number | null} share */
export const percent = (share) => (share === null ? '–' : PERCENT.format(share))

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3))
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${['bytes', 'kB', 'MB', 'GB'][power]}`
}
