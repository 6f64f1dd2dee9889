// What the page and its worker say to each other.
import type { CalibrationBin, Confusion, Grid, Histogram, MetricInfo, ModelInfo, Truth } from 'xgeval'

export type TaskName = 'regression' | 'binary' | 'multiclass' | 'classes' | 'ranking' | 'survival' | 'hazard'
export type Role = 'label' | 'prediction' | 'lower' | 'upper' | 'group' | 'weight' | 'baseMargin'

/** The control that a problem is shown beside. */
export type Place = Role | 'data' | 'model' | 'header' | 'decimal' | 'classes' | 'metrics' | 'params' | 'missing' | 'run'

export interface Complaint {
  place: Place
  message: string
  /** The class names found in the file, if the user must put them in order. */
  classes?: string[]
}

/** Files are copied on their way to the worker, so `id` tells whether it has seen one. */
export interface Upload {
  id: number
  file: File
}

export interface Inputs {
  data?: Upload
  model?: Upload
  header: 'auto' | 'yes' | 'no'
}

/** Every choice that the user can change. */
export interface Setup {
  task: TaskName
  /** Column numbers. */
  columns: Record<Role, number[]>
  /** Class names in code order; empty until the user gives them. */
  classes: string[]
  metrics: string[]
  params: string
  decimal: 'auto' | '.' | ','
  rounds: 'default' | 'best' | 'all'
  missing: string
  categories: 'names' | 'lenient' | 'codes'
  curveMetric: string
  /** The class, or the label of several, whose ROC and precision-recall curves are drawn. */
  curveColumn: number
}

export interface Row {
  line: number
  cells: string[]
}

/** How a file is laid out, as found from its first rows. */
export interface Layout {
  delimiter: string
  names: string[]
  headerless: boolean
  /** Where the rows of data start. */
  firstLine: number
  sample: Row[]
}

export interface Inspection {
  catalog: MetricInfo[]
  layout?: Layout
  model?: ModelInfo
  setup?: Setup
}

export interface Data extends Truth {
  predictions: Float32Array | Float64Array
}

export type Outcome<T> = { value: T; error?: undefined } | { value?: undefined; error: string }
export type Score = { name: string; title: string; description: string; higherIsBetter?: boolean } & Outcome<number>

/** A confusion matrix with its ratios, which are null where they are undefined. */
export interface Cut extends Confusion {
  accuracy: number | null
  precision: number | null
  recall: number | null
  f1: number | null
  falsePositiveRate: number | null
}

export interface Series {
  metric: string
  steps: number[]
  values: number[]
}

export interface PictureData {
  learningCurve: Series
  density: Grid
  residuals: Histogram
  roc: { threshold: number; falsePositiveRate: number; truePositiveRate: number }[]
  precisionRecall: { threshold: number; precision: number; recall: number }[]
  calibration: CalibrationBin[]
  thresholds: Cut[]
  classConfusion: number[][]
  cutoffs: Series
}

export type Pictures = { [Name in keyof PictureData]?: Outcome<PictureData[Name]> }

export interface Report {
  data: string
  model?: string
  task: TaskName
  rows: number
  /** The names of the columns that were used. */
  columns: Partial<Record<Role, string[]>>
  /** Empty unless the task has classes. */
  classes: string[]
  /** Whether the labels were names that had to be given codes. */
  named: boolean
  params: Record<string, string>
  rounds?: number
  scores: Score[]
  pictures: Pictures
}

export interface Progress {
  stage: string
  /** Absent while the length of the work is unknown. */
  fraction?: number
}

/** A running job's link to the page. */
export interface Job<Partial = never> {
  /** Shows progress and lets messages in. It throws once a newer job has arrived. */
  progress(stage: string, fraction?: number): Promise<void>
  /** Shows a result before it is complete. */
  show(partial: Partial): void
}

export interface Timing {
  metric: string
  plainMs: number
  xgevalMs: number
  /** Relative difference between the two results. */
  difference: number
}
