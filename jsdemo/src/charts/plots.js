// The look of each picture. Its numbers come from the core.
/** @import { PlotOptions } from '@observablehq/plot' */
/** @import { Cut, PictureData, Series } from '../types.js' */
import * as Plot from '@observablehq/plot'
import { amount, figure } from '../format.js'

const INK = 'var(--accent)'
const MARK = 'var(--mark)'
const LINE = { stroke: INK, strokeWidth: 2.25 }
const GUIDE = { stroke: 'var(--muted)', strokeDasharray: '3 4', strokeOpacity: 0.7 }
const TIP = { lineHeight: 1.3 }
const MARKER = { r: 5.5, fill: MARK, stroke: 'var(--surface)', strokeWidth: 2 }

/** @param {string} label @param {Plot.ScaleOptions} [more] @returns {Plot.ScaleOptions} */
const axis = (label, more) => ({ label, grid: true, ticks: 5, tickSize: 0, tickPadding: 7, labelArrow: 'none', ...more })

/** @param {number} value */
const tick = (value) =>
  value !== 0 && Math.abs(value) < 1e-3
    ? value.toExponential()
    : value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 5 })

/** @param {string} x @param {string} y @returns {PlotOptions} */
const unitSquare = (x, y) => ({ x: axis(x, { domain: [0, 1], labelAnchor: 'center' }), y: axis(y, { domain: [0, 1] }), marginLeft: 32 })

/** @param {string} label @param {Plot.ScaleOptions} [more] */
const across = (label, more) => axis(label, { labelAnchor: 'center', tickFormat: tick, ...more })

/** @param {number} from @param {number} to */
const diagonal = (from, to) =>
  Plot.line(
    [
      [from, from],
      [to, to],
    ],
    GUIDE,
  )

/** @param {object[]} points @param {{ x: string, y: string, curve?: Plot.Curve }} line */
const shade = (points, { y, ...line }) => Plot.areaY(points, { ...line, y1: 0, y2: y, fill: INK, fillOpacity: 0.08 })

/** @param {number} threshold */
const from = (threshold) => (Number.isFinite(threshold) ? `scores from ${figure(threshold)}` : 'no row is positive')

/**
 * @param {Series} series @param {string} step what the x axis counts @param {number} [marked] a position in the series
 * @returns {PlotOptions}
 */
export function series({ metric, steps, values }, step, marked) {
  const points = steps.map((x, i) => ({ x, y: values[i] }))
  const place = { x: 'x', y: 'y' }
  return {
    x: across(step, { grid: false, tickFormat: (x) => (Number.isInteger(x) ? tick(x) : '') }),
    y: axis(metric, { nice: true, tickFormat: tick }),
    marginLeft: 54,
    marks: [
      Plot.line(points, { ...place, ...LINE }),
      Plot.dot(marked === undefined ? [] : [points[marked]], { ...place, ...MARKER }),
      Plot.tip(points, Plot.pointerX({ ...place, ...TIP, title: ({ x, y }) => `${step} ${x}\n${metric} ${figure(y)}` })),
    ],
  }
}

/** @param {PictureData['roc']} points @param {Cut | undefined} cut @returns {PlotOptions} */
export function roc(points, cut) {
  const place = { x: 'falsePositiveRate', y: 'truePositiveRate' }
  return {
    ...unitSquare('False positive rate', 'True positive rate'),
    marks: [
      shade(points, place),
      diagonal(0, 1),
      Plot.line(points, { ...place, ...LINE }),
      Plot.dot(cut ? [cut] : [], { x: 'falsePositiveRate', y: 'recall', ...MARKER }),
      Plot.tip(
        points,
        Plot.pointer({
          ...place,
          ...TIP,
          title: (p) =>
            `${from(p.threshold)}\ntrue positive rate ${figure(p.truePositiveRate)}\nfalse positive rate ${figure(p.falsePositiveRate)}`,
        }),
      ),
    ],
  }
}

/** @param {PictureData['precisionRecall']} points @param {Cut | undefined} cut @returns {PlotOptions} */
export function precisionRecall(points, cut) {
  const place = { x: 'recall', y: 'precision' }
  // A straight line between two points would promise a precision that no threshold gives.
  const steps = /** @type {const} */ ({ ...place, curve: 'step-before' })
  return {
    ...unitSquare('Recall', 'Precision'),
    marks: [
      shade(points, steps),
      Plot.ruleY(points.slice(-1), { y: 'precision', ...GUIDE }),
      Plot.line(points, { ...steps, ...LINE }),
      Plot.dot(cut ? [cut] : [], { ...place, ...MARKER }),
      Plot.tip(
        points,
        Plot.pointer({
          ...place,
          ...TIP,
          title: (p) => `${from(p.threshold)}\nprecision ${figure(p.precision)}\nrecall ${figure(p.recall)}`,
        }),
      ),
    ],
  }
}

/** @param {PictureData['calibration']} bins @param {string} observed @returns {PlotOptions} */
export function calibration(bins, observed) {
  const place = { x: 'predicted', y: 'observed' }
  return {
    ...unitSquare('Predicted probability', observed),
    r: { range: [2, 9] },
    marks: [
      diagonal(0, 1),
      Plot.line(bins, { ...place, stroke: INK, strokeOpacity: 0.45 }),
      Plot.dot(bins, { ...place, r: 'weight', fill: INK, stroke: 'var(--surface)' }),
      Plot.tip(
        bins,
        Plot.pointer({
          ...place,
          ...TIP,
          title: (b) => `predicted ${figure(b.predicted)}\nobserved ${figure(b.observed)}\nweight ${amount(b.weight)}`,
        }),
      ),
    ],
  }
}

/** @param {PictureData['density']} grid @returns {PlotOptions} */
export function density({ edges, weights }) {
  const cells = weights
    .flatMap((row, y) => row.map((weight, x) => ({ weight, x1: edges[x], x2: edges[x + 1], y1: edges[y], y2: edges[y + 1] })))
    .filter(({ weight }) => weight > 0)
  const place = { x1: 'x1', x2: 'x2', y1: 'y1', y2: 'y2' }
  const domain = [edges[0], edges[edges.length - 1]]
  return {
    height: 320,
    x: across('Predicted', { domain }),
    y: axis('Actual', { domain, tickFormat: tick }),
    opacity: { type: 'sqrt', domain: [0, Math.max(...cells.map(({ weight }) => weight))], range: [0.12, 1] },
    marks: [
      Plot.rect(cells, { ...place, fill: INK, fillOpacity: 'weight', inset: 0.25, rx: 1.5 }),
      diagonal(domain[0], domain[1]),
      Plot.tip(
        cells,
        Plot.pointer({
          ...place,
          ...TIP,
          title: (c) =>
            `predicted ${figure(c.x1)} to ${figure(c.x2)}\nactual ${figure(c.y1)} to ${figure(c.y2)}\nweight ${amount(c.weight)}`,
        }),
      ),
    ],
  }
}

/** @param {PictureData['residuals']} histogram @param {string} unit @returns {PlotOptions} */
export function residuals({ edges, weights }, unit) {
  const bars = weights.map((y, i) => ({ y, x1: edges[i], x2: edges[i + 1] }))
  const place = { x1: 'x1', x2: 'x2', y: 'y' }
  return {
    height: 320,
    x: across('Actual − predicted', { grid: false }),
    y: axis(unit, { nice: true, tickFormat: tick }),
    marks: [
      Plot.rectY(bars, { ...place, fill: INK, fillOpacity: 0.85, insetLeft: 0.5, insetRight: 0.5 }),
      Plot.ruleX([0], { stroke: MARK, strokeWidth: 1.5 }),
      Plot.tip(
        bars,
        Plot.pointerX({ ...place, ...TIP, title: (b) => `${figure(b.x1)} to ${figure(b.x2)}\n${unit.toLowerCase()} ${amount(b.y)}` }),
      ),
    ],
  }
}
