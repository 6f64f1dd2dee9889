// Prints the seconds from importing the package to its first score.
const start = performance.now()
const { init } = await import('xgeval')
const x = await init()
x.score('logloss', { predictions: [0.1, 0.8], labels: [0, 1] })
console.log((performance.now() - start) / 1000)
