/// <reference lib="esnext.disposable" />

/**
 * Starts an instance of the WebAssembly core. Every call gives a new one, with memory of its own.
 * All later calls are synchronous.
 *
 * ```js
 * const x = await init()
 * x.score('logloss', { predictions: [0.1, 0.8], labels: [0, 1] })
 * ```
 */
export function init(options?: InitOptions | string | URL | WebAssembly.Module): Promise<Xgeval>

export interface InitOptions {
  /** The compiled `xgeval/xgeval.wasm`. */
  module?: WebAssembly.Module
  /** Where to fetch `xgeval.wasm`; by default it is found beside the package's own files. */
  url?: string | URL
  /** Work that would need more bytes of memory than this is refused. The default and the most is 2 GiB. */
  memoryLimit?: number
}

/** What went wrong. After any of these the instance can be used again. */
export type ErrorCode =
  /** Bad data: a value out of its domain, sizes that do not fit, an unknown category, a wrong type. */
  | 'input'
  /** An unknown or invalid metric, parameter or option. */
  | 'config'
  /** The metric has no value on these rows, such as auc with one class. */
  | 'undefined'
  /** The file is not a model that can be loaded. */
  | 'model'
  /** The work does not fit in memory. */
  | 'memory'
  /** The model or accumulator was freed. */
  | 'freed'
  /** `init` could not load the module. */
  | 'unavailable'
  /** A fault of xgeval's own. */
  | 'internal'

/** The only error that this package throws. */
export class XgevalError extends Error {
  constructor(code: ErrorCode, message: string, details?: { row?: number; cause?: unknown })
  readonly name: 'XgevalError'
  readonly code: ErrorCode
  /** The row at fault, counted from 0, if there is one. */
  readonly row: number | undefined
}

/** A plain array of numbers or a typed array. A flat table goes row after row. */
export type Numbers =
  | readonly number[]
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array

/** Flat numbers, or an array of rows. */
export type Table = Numbers | readonly Numbers[]

/** What predictions are scored against. */
export interface Truth {
  /** Rows × targets. Survival metrics take the two bounds instead. */
  labels?: Table | readonly boolean[]
  /** One per row or, with `groups`, one per group. */
  weights?: Numbers
  /** Labels per row of a flat table; 1 by default. */
  targets?: number
  /** The sizes of consecutive query groups. */
  groups?: Numbers
  /** Or a query id for each row. Rows of a query may lie anywhere, in any batch. */
  queries?: Numbers | BigInt64Array | readonly string[]
  labelLower?: Numbers
  labelUpper?: Numbers
}

/**
 * Rows to score. They are float32 if predictions, labels, weights and bounds are all `Float32Array`s,
 * and float64 otherwise.
 */
export interface Data extends Truth {
  /** One per label, rows × classes, or rows × alphas × targets. */
  predictions: Table
}

/** Parameters under XGBoost's names, such as `{ huber_slope: 0.1 }` or `{ quantile_alpha: [0.1, 0.9] }`. */
export type Params = Readonly<Record<string, string | number | boolean | readonly number[]>>

/** A name such as `'ndcg@10'`, or a metric that `metric` returned. */
export type MetricSpec = string | Metric

/** Results under the names as they were given. */
export type Scores = Record<string, number>

export interface MetricOptions {
  /** Each applies to the metrics that know it. One that none knows is an error. */
  params?: Params
}

/** A kind of metric. */
export interface MetricInfo {
  name: string
  /** The name with its argument, such as `error[@t]`. */
  usage: string
  description: string
  /** The names of the parameters that it takes. */
  parameters: string[]
  higherIsBetter: boolean
  /** It scores two classes from one prediction in a row. */
  binary: boolean
  /** It scores rows that have a prediction for each class. */
  classes: boolean
  /** Predictions must be probabilities. */
  probabilities: boolean
  /** It takes `labelLower` and `labelUpper` instead of labels. */
  bounds: boolean
  /** It scores query groups. */
  grouped: boolean
  /** An accumulator keeps only sums for it, so memory does not grow with the rows. */
  additive: boolean
}

/** A configured metric. It is plain data, so it can be stored, posted to a worker or sent as JSON. */
export interface Metric {
  /** The canonical name. */
  readonly name: string
  /** The name for tables, which spells out an implied cut-off: `ndcg@32`. */
  readonly title: string
  readonly params: Readonly<Record<string, string>>
  readonly info: MetricInfo
  /** The configuration as XGBoost's JSON, which `loadMetric` reads. */
  readonly config: string
}

/** Something that holds memory in the core until it is freed, by `free`, `using` or the garbage collector. */
export interface Resource extends Disposable {
  /** Gives the memory back. Doing so twice is harmless. */
  free(): void
}

export interface AccumulatorOptions extends MetricOptions {
  /** The width that batches are converted to. By default it is that of the first batch with rows. */
  precision?: 'float32' | 'float64'
  /** Where a shard starts in the whole data. Errors count rows from it, and tied rows keep their order through any merges. */
  firstRow?: number
}

/** Scores rows that come in batches, with the same bits as scoring them at once. */
export interface Accumulator extends Resource {
  /** The number of rows added. */
  readonly rows: number
  /** Adds a batch. If it throws, none of the batch was added. */
  add(data: Data): this
  /** Returns every metric of the rows so far. */
  results(): Scores
  /** Returns one metric, by default the first, even if another is undefined on these rows. */
  result(name?: string): number
  /** Adds the rows of an accumulator of the same metrics and precision, which is left as it is. */
  merge(other: Accumulator): this
  /** Forgets all rows. */
  reset(): this
  /** Returns the state as versioned bytes, which `restore` here and `metric.Restore` in Go read. */
  save(): Uint8Array<ArrayBuffer>
}

/** A feature's value: a number, a category's name, or `null`, `undefined` or `NaN` for missing. */
export type Cell = number | string | boolean | bigint | null | undefined

/** One row, keyed by feature name or in the model's column order. */
export type Row = Readonly<Record<string, Cell>> | readonly Cell[]

/** Compressed sparse rows, as in SciPy's CSR. An absent entry is missing, not zero. */
export interface SparseRows {
  /** Where each row starts in `indices` and `values`, and then their length. */
  indptr: Numbers
  indices: Numbers
  values: Numbers
}

/**
 * Rows of features: flat numbers (`NaN` or `null` is missing, and categories are codes), a list of
 * rows (where categories go by name), or sparse rows.
 */
export type Features = Numbers | readonly (number | null)[] | readonly Row[] | SparseRows

/** What a model file does not record. */
export interface ModelOptions {
  /** The value that meant missing in training, besides `NaN`: 0 for sparse training. */
  missing?: number
  /** The names of the classes, in the order of their codes. */
  classes?: readonly string[]
  /** A category that the model never saw is an error by default. */
  unknownCategories?: 'error' | 'missing'
}

export interface FeatureInfo {
  /** The stored name, or `f0`, `f1`, … */
  name: string
  categorical: boolean
  /** The names of the categories in code order, if the model stores them. */
  categories: string[] | null
}

/** What a model holds. */
export interface ModelInfo {
  /** The release of XGBoost that wrote it. */
  version: string
  booster: 'gbtree' | 'dart' | 'gblinear'
  objective: string
  task: 'regression' | 'binary' | 'multiclass' | 'ranking' | 'survival'
  features: FeatureInfo[]
  /** Whether the features' names are stored ones. */
  named: boolean
  /** Margins per row: classes, targets or alphas, and otherwise 1. */
  outputs: number
  trees: number
  /** The rounds that are stored. */
  rounds: number
  /** The rounds that are used unless `iterations` says otherwise. */
  defaultRounds: number
  bestIteration: number | null
  /** The objective's own metric. */
  defaultMetric: string
  /** The stored parameters that metrics on this model inherit. */
  params: Record<string, string>
  attributes: Record<string, string>
  /** A classifier's class names: those given at load, or `'0'`, `'1'`, … */
  classes: string[] | null
}

export interface RoundOptions {
  /**
   * The rounds to use: `[a, b]` is a to b − 1, with b = 0 for the end. By default they are those
   * that the class which saved the model uses.
   */
  iterations?: 'best' | 'all' | readonly [number, number]
  /** XGBoost's older `ntree_limit`; 0 or too many means all. */
  treeLimit?: number
}

export interface RowOptions extends RoundOptions {
  /** Values per row of flat or sparse features. It must be the model's count, which is the default. */
  columns?: number
  /** Rows × outputs starting margins, which replace the base score. */
  baseMargin?: Numbers
}

export interface PredictOptions<Output = Float32Array> extends RowOptions {
  /** An array of exactly the result's length, to fill and return instead of a new one. */
  out?: Output
}

/** Rows of features with what their predictions are scored against. */
export interface LabelledRows extends Truth {
  features: Features
  columns?: number
  baseMargin?: Numbers
}

export interface EvaluateOptions extends RoundOptions, MetricOptions {
  /** By default the objective's own metric. Metrics inherit the model's stored parameters. */
  metrics?: MetricSpec | readonly MetricSpec[]
}

/** Each metric after each round. */
export interface LearningCurve {
  /** The rounds' numbers, from 0 as in the training log. */
  rounds: number[]
  metrics: Record<string, number[]>
}

/** Evaluates a model on rows that come in batches. */
export interface Evaluation extends Resource {
  /** The number of rows added. */
  readonly rows: number
  /** Adds a batch. If it throws, none of the batch was added. */
  add(data: LabelledRows): this
  /** Returns every metric of the rows so far. */
  results(): Scores
  /** Returns the learning curve of the rows so far. It needs the option `byRound`. */
  learningCurve(): LearningCurve
}

/** A loaded XGBoost model. Results are flat, row after row. */
export interface Model extends Resource {
  readonly info: ModelInfo
  /** Returns predictions, as XGBoost's `Booster.predict` does. */
  predict(features: Features, options?: PredictOptions): Float32Array
  /** Returns the predictions for one row, such as `{ age: 31, city: 'Oslo', income: null }`. */
  predictRow(row: Row, options?: PredictOptions): Float32Array
  /** Returns rows × outputs raw margins. */
  margins(features: Features, options?: PredictOptions): Float32Array
  /** Returns class probabilities, as scikit-learn's `predict_proba` does: two columns for a binary model. */
  probabilities(features: Features, options?: PredictOptions): Float32Array
  /** Returns class codes, which index `info.classes`. */
  classes(features: Features, options?: PredictOptions<Int32Array>): Int32Array
  /** Returns rows × trees numbers of the leaves that the rows reach. */
  leaves(features: Features, options?: PredictOptions<Int32Array>): Int32Array
  /** Returns the values that `evaluate` hands to metrics, for curves and other diagnostics. */
  metricInput(features: Features, options?: PredictOptions): Float32Array
  /** Returns rows as flat features: columns in the model's order, categories as codes, `NaN` for missing. */
  encode(rows: readonly Row[]): Float32Array
  /** Predicts and scores in one pass, in float32 as the training log does. */
  evaluate(data: LabelledRows, options?: EvaluateOptions): Scores
  /** Evaluates after every round, walking each tree once. */
  learningCurve(data: LabelledRows, options?: EvaluateOptions): LearningCurve
  /** Starts an evaluation of rows that come in batches. With `byRound` it keeps a learning curve. */
  evaluation(options?: EvaluateOptions & { byRound?: boolean }): Evaluation
}

export interface CurveOptions {
  /** Thin the curve to at most this many points, for plotting. By default every point is kept. */
  maxPoints?: number
  /** With several predictions in a row, the class to set against the rest, or the label. By default the first. */
  column?: number
}

/** Points by descending threshold. Rows that score at least the threshold count as positive. */
export interface RocCurve {
  thresholds: Float64Array
  falsePositiveRate: Float64Array
  truePositiveRate: Float64Array
}

/** Points by descending threshold. Rows that score at least the threshold count as positive. */
export interface PrecisionRecallCurve {
  thresholds: Float64Array
  precision: Float64Array
  recall: Float64Array
}

export interface BinOptions {
  /** The number of bins of equal width. */
  bins?: number
}

/** The probabilities from `lower` up to `upper`, compared with what came true. */
export interface CalibrationBin {
  lower: number
  upper: number
  weight: number
  predicted: number
  observed: number
}

/** The weight in each cell of a binary confusion matrix. A prediction above the threshold is positive. */
export interface Confusion {
  threshold: number
  truePositives: number
  falsePositives: number
  falseNegatives: number
  trueNegatives: number
}

/** Bin i runs from `edges[i]` up to `edges[i + 1]`. */
export interface Histogram {
  edges: number[]
  weights: number[]
}

/** A histogram over two axes that share their edges: `weights[label's bin][prediction's bin]`. */
export interface Grid {
  edges: number[]
  weights: number[][]
}

/** An instance of the core. */
export interface Xgeval {
  /** The size of the instance's memory in bytes. WebAssembly reuses memory, but never shrinks it. */
  readonly memoryBytes: number

  /** Returns a metric of the rows. */
  score(metric: MetricSpec, data: Data, options?: MetricOptions): number
  /** Returns several metrics, from one pass over the rows. */
  score(metrics: readonly MetricSpec[], data: Data, options?: MetricOptions): Scores
  /** Lists every kind of metric. */
  metrics(): MetricInfo[]
  /** Configures a metric, or reconfigures a copy of one. */
  metric(metric: MetricSpec, params?: Params): Metric
  /** Reads a metric's configuration in XGBoost's JSON. */
  loadMetric(config: string): Metric
  accumulator(metrics: MetricSpec | readonly MetricSpec[], options?: AccumulatorOptions): Accumulator
  /** Returns the accumulator that was saved as these bytes. */
  restore(state: Uint8Array | ArrayBuffer): Accumulator

  /** Loads a model that XGBoost saved as JSON or UBJSON. A string is the JSON itself, not a path. */
  loadModel(file: Uint8Array | ArrayBuffer | string, options?: ModelOptions): Model

  /** Returns the ROC curve of a binary classifier. */
  rocCurve(data: Data, options?: CurveOptions): RocCurve
  /** Returns the precision-recall curve of a binary classifier. */
  precisionRecallCurve(data: Data, options?: CurveOptions): PrecisionRecallCurve
  /** Returns the bins of [0, 1] that are not empty; 10 by default. With several classes it judges the chosen one. */
  calibration(data: Data, options?: BinOptions): CalibrationBin[]
  /** Returns the confusion matrix at each threshold, from one pass; by default at 0.5. */
  confusion(data: Data, options?: { thresholds?: Numbers }): Confusion[]
  /** Returns the weight of each actual class (first index) and predicted class (second). */
  classConfusion(data: Data): number[][]
  /** Returns the histogram of label minus prediction; 40 bins by default. */
  residuals(data: Data, options?: BinOptions): Histogram
  /** Returns predicted against actual as a square grid; 40 bins a side by default. */
  density(data: Data, options?: BinOptions): Grid
}
