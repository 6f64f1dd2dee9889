import assert from 'node:assert/strict'

import { readFile } from 'node:fs/promises'
import { after } from 'node:test'

import { preview } from 'vite'
import { launchChromium } from '../../wasm/test/hosts/programs.js'
import { pathOf } from './support.js'

const server = await preview({ root: pathOf('jsdemo'), preview: { port: 0 } })
const [address] = server.resolvedUrls.local
const browser = await launchChromium()
after(() => Promise.all([browser.close(), server.close()]))

/** Uses the built page, and fails if it logs an error or does anything but fetch its own files. */
export async function visit(use, options) {
  const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options })
  context.setDefaultTimeout(120_000)
  const faults = []
  context.on('request', (request) => (request.url().startsWith(address) && request.method() === 'GET') || faults.push(request.url()))
  context.on('console', (message) => ['error', 'warning'].includes(message.type()) && faults.push(message.text()))
  context.on('weberror', (error) => faults.push(error.error()))
  try {
    const page = await context.newPage()
    await page.goto(address)
    await use(page)
    assert.deepEqual(faults, [])
  } finally {
    await context.close()
  }
}

export const button = (page, name) => page.getByRole('button', { name })

/** Waits until the work that the last action started is over. */
export const settled = (page) => page.locator('.results[aria-busy=false]').waitFor()

export async function choose(page, files, input = 'files') {
  const payloads = Object.entries(files).map(([name, content]) => ({
    name,
    mimeType: 'application/octet-stream',
    buffer: Buffer.from(content),
  }))
  await page.setInputFiles(`input[name=${input}]`, payloads)
  await settled(page)
}

/** Returns every digit of a metric on show. */
export async function shown(page, metric) {
  await settled(page)
  return Number(await page.locator(`[data-metric="${metric}"] .value`).getAttribute('title'))
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()])
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), 'utf8') }
}

/** Returns the message that a control is described by. */
export async function blameOf(page, control) {
  await settled(page)
  return page.locator(`#${await control.getAttribute('aria-describedby')}`).textContent()
}
