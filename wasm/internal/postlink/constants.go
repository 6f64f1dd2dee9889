package main

import (
	"bytes"
	"slices"
)

// hoistConstants builds each vector constant of an assembly kernel once, in a local of its own. Browsers
// would build it on every pass of a loop, and Go's assembler has too few locals to do this itself.
func hoistConstants(body cursor) []byte {
	const vectorConstant, vectorType = 12, 0x7b
	c := body
	groups, locals := c.number(), 1 // the parameter
	declarations := c
	for range groups {
		locals += c.number()
		c.take(1)
	}
	declarations = declarations[:len(declarations)-len(c)]

	var constants []string
	var setUp, code []byte
	for len(c) > 0 {
		in := c.instruction()
		if !bytes.HasPrefix(in.encoded, []byte{opVector, vectorConstant}) {
			code = append(code, in.encoded...)
			continue
		}
		if !slices.Contains(constants, string(in.encoded)) {
			setUp = appendNumber(append(append(setUp, in.encoded...), opLocalSet), locals+len(constants))
			constants = append(constants, string(in.encoded))
		}
		code = appendNumber(append(code, opLocalGet), locals+slices.Index(constants, string(in.encoded)))
	}
	if constants == nil {
		return body
	}
	return slices.Concat(appendNumber(nil, groups+1), declarations, appendNumber(nil, len(constants)), []byte{vectorType}, setUp, code)
}
