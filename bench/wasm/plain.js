// The metrics as a careful JavaScript programmer would write them: one loop over typed arrays, with
// no allocation and no call but Math's. They check no input. Each is spelt out, since a shared loop
// that took the loss as a function would be several times slower.

/** @typedef {(p: Float32Array, y: Float32Array, w?: Float32Array) => number} Loop */

/** @type {Record<string, Loop>} */
export const plain = {
  rmse(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      sum += weight * (p[i] - y[i]) ** 2
      total += weight
    }
    return Math.sqrt(sum / total)
  },
  rmsle(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      sum += weight * Math.log((1 + p[i]) / (1 + y[i])) ** 2
      total += weight
    }
    return Math.sqrt(sum / total)
  },
  mae(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      sum += weight * Math.abs(p[i] - y[i])
      total += weight
    }
    return sum / total
  },
  mape(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      sum += weight * Math.abs((p[i] - y[i]) / y[i])
      total += weight
    }
    return sum / total
  },
  mphe(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      sum += weight * (Math.sqrt(1 + (p[i] - y[i]) ** 2) - 1)
      total += weight
    }
    return sum / total
  },
  logloss(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      sum += weight * (-y[i] * Math.log(Math.max(p[i], 1e-16)) - (1 - y[i]) * Math.log(Math.max(1 - p[i], 1e-16)))
      total += weight
    }
    return sum / total
  },
  error(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      sum += weight * (p[i] > 0.5 ? 1 - y[i] : y[i])
      total += weight
    }
    return sum / total
  },
  'poisson-nloglik'(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      sum += weight * (logGamma(y[i] + 1) + p[i] - y[i] * Math.log(Math.max(p[i], 1e-16)))
      total += weight
    }
    return sum / total
  },
  'tweedie-nloglik@1.5'(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      const logP = Math.log(p[i])
      sum += weight * (2 * y[i] * Math.exp(-0.5 * logP) + 2 * Math.exp(0.5 * logP))
      total += weight
    }
    return sum / total
  },
  'gamma-deviance'(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      const ratio = (y[i] + 1e-6) / (p[i] + 1e-6)
      sum += weight * (ratio - 1 - Math.log(ratio))
      total += weight
    }
    return (2 * sum) / total
  },
  'gamma-nloglik'(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      sum += weight * (y[i] / p[i] + Math.log(p[i]))
      total += weight
    }
    return sum / total
  },
  quantile(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      const under = y[i] - p[i]
      sum += weight * (under >= 0 ? ALPHA * under : (ALPHA - 1) * under)
      total += weight
    }
    return sum / total
  },
  expectile(p, y, w) {
    let sum = 0
    let total = 0
    for (let i = 0; i < y.length; i++) {
      const weight = w ? w[i] : 1
      const under = y[i] - p[i]
      sum += weight * ((under >= 0 ? ALPHA : 1 - ALPHA) * under * under)
      total += weight
    }
    return sum / total
  },
}

/** The alpha of `quantile` and `expectile` above. */
export const ALPHA = 0.9

/**
 * Stirling's series, seven steps up.
 * @param {number} x
 */
function logGamma(x) {
  const z = x + 7
  const steps = x * (x + 1) * (x + 2) * (x + 3) * (x + 4) * (x + 5) * (x + 6)
  return (z - 0.5) * Math.log(z) - z + 0.9189385332046728 + (1 / 12 - 1 / (360 * z * z)) / z - Math.log(steps)
}
