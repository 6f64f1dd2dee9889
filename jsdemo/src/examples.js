import cancerData from '../../examples/data/cancer.csv?url'
import cancerModel from '../../examples/data/cancer.json?url'
import cancerPredictions from '../../examples/data/cancer_predictions.csv?url'
import diabetesData from '../../examples/data/diabetes.csv?url'
import diabetesModel from '../../examples/data/diabetes.json?url'
import wineData from '../../examples/data/wine.csv?url'
import wineModel from '../../examples/data/wine.json?url'

/** @typedef {{ title: string, kind: string, text: string, data: () => Promise<File>, model?: () => Promise<File> }} Example */

/** @param {string} url @param {string} name */
const served = (url, name) => async () => {
  const response = await fetch(url)
  if (!response.ok) throw new Error(`the server answered ${response.status}`)
  return new File([await response.blob()], name)
}

async function millionRows() {
  const file = await served(diabetesData, '')()
  const start = (await file.text()).indexOf('\n') + 1
  const rows = new Blob(Array(50).fill(await file.slice(start).text()))
  return new File([file.slice(0, start), ...Array(113).fill(rows)], 'diabetes_repeated.csv')
}

/** @type {Example[]} */
export const EXAMPLES = [
  {
    title: 'Breast cancer',
    kind: 'Two classes',
    text: 'A model and 228 tumours that it has not seen.',
    data: served(cancerData, 'cancer.csv'),
    model: served(cancerModel, 'cancer.json'),
  },
  {
    title: 'Diabetes',
    kind: 'Regression',
    text: 'A model of the disease’s course in 177 patients.',
    data: served(diabetesData, 'diabetes.csv'),
    model: served(diabetesModel, 'diabetes.json'),
  },
  {
    title: 'Wine',
    kind: 'Three classes',
    text: 'A model that tells the cultivar of 72 wines.',
    data: served(wineData, 'wine.csv'),
    model: served(wineModel, 'wine.json'),
  },
  {
    title: 'Predictions only',
    kind: 'No model',
    text: 'Labels beside probabilities, from any library.',
    data: served(cancerPredictions, 'cancer_predictions.csv'),
  },
  {
    title: 'A million rows',
    kind: 'At scale',
    text: 'The diabetes rows, 5,650 times over.',
    data: millionRows,
    model: served(diabetesModel, 'diabetes.json'),
  },
]
