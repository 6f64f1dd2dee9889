import { execFileSync } from 'node:child_process'
import { chromium } from 'playwright-core'

/**
 * Returns the program that an environment variable names, or else the first of some that is on PATH.
 * @param {string} variable @param {string[]} names
 */
export const program = (variable, ...names) =>
  process.env[variable] ?? execFileSync('sh', ['-c', names.map((name) => `command -v ${name}`).join(' || ')], { encoding: 'utf8' }).trim()

/** Starts a Chromium that can reach nothing but this machine. */
export const launchChromium = () =>
  chromium.launch({
    executablePath: program('CHROMIUM', 'chromium', 'chromium-browser', 'google-chrome'),
    args: ['--disable-quic', '--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  })
