import { check } from './check.js'

self.onmessage = async ({ data }) => self.postMessage(await check(data))
