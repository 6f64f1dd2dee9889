// The program for Node and Deno.
import { readFileSync } from 'node:fs'
import { check } from './check.js'

console.log(JSON.stringify(await check(JSON.parse(readFileSync('conformance.json', 'utf8')))))
