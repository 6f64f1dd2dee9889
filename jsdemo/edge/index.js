import { init } from 'xgeval'
// To serve your own model, import its .json or .ubj file here, and name its classes below if it has any.
import modelFile from '../../examples/data/cancer.json'
import { newHandler } from './handler.js'

// A Worker has 128 MB in all. Work past this share of it is refused, where it would end the Worker.
const x = await init({ memoryLimit: 96 << 20 })
const model = x.loadModel(modelFile, { classes: ['benign', 'malignant'] })

export default { fetch: newHandler(x, model) }
